// Keeps a result's page current, and says so only when it can't.

import { beforeRedraw } from "./redraw.js";
import { formsWithTyping } from "./typing.js";

const EVERY_MS = 3000;
const GIVE_UP_MS = 8000;
const HAND_AWAY_MS = 1000;
const byId = (id) => document.getElementById(id);
const clock = () => new Date().toLocaleTimeString([], { hourCycle: "h23", timeStyle: "short" });

let asOf = clock();
let touching = false;
let lastTouch = -Infinity;
let asking = false;

function say(text, trouble = false) {
  const line = byId("freshness");
  line.role = trouble ? "alert" : null;
  if (line.textContent !== text) line.textContent = text;
  line.classList.toggle("trouble", trouble);
}

function isInUse(listing) {
  if (touching || performance.now() - lastTouch < HAND_AWAY_MS) return true;
  if (document.querySelector(".busy, .htmx-request, .sending, #listing .editor")) return true;
  const selection = getSelection();
  return !selection.isCollapsed && listing.contains(selection.anchorNode);
}

function draw(listing, html) {
  const open = [...listing.querySelectorAll("details[open][id]")];
  const link = listing.querySelector("a:focus:not([id])");
  beforeRedraw();
  const parts = { select: "#listing", selectOOB: "#title,#facts,#caveats" };
  htmx.swap(listing, html, { swapStyle: "outerHTML" }, parts);
  for (const { id } of open) byId(id)?.setAttribute("open", "");
  // htmx gives the focus back by id. A link that has none is known by where it leads.
  if (!link) return;
  const links = [...byId("listing").querySelectorAll("a")];
  links.find((each) => each.href === link.href)?.focus({ preventScroll: true });
}

async function refresh(listing) {
  const answer = await fetch(listing.dataset.address, {
    headers: { "Lineup-Seen": listing.dataset.seen },
    signal: AbortSignal.timeout(GIVE_UP_MS),
  });
  if (answer.status === 404 || answer.status === 403) {
    listing.dataset.seen = "";
    if (!formsWithTyping(listing).length) listing.replaceChildren();
    if (answer.status === 403) return say("Your account may no longer see this.", true);
    return say(byId("freshness").dataset.gone, true);
  }
  if (answer.redirected) return say(`You are signed out. This is the list as of ${asOf}.`, true);
  if (answer.status === 429) return say(`Lineup is busy. This is the list as of ${asOf}.`);
  if (!answer.ok) throw new Error(answer.statusText);
  if (answer.status === 200) {
    const html = await answer.text();
    if (!listing.isConnected) return; // Another request has drawn a later list meanwhile.
    if (isInUse(listing)) return say("Someone has changed this. It will refresh when you finish.");
    draw(listing, html);
  }
  asOf = clock();
  say("");
}

async function poll() {
  if (!byId("freshness") || !byId("listing") || document.hidden || asking) return;
  asking = true;
  try {
    await refresh(byId("listing"));
  } catch {
    say(`Can't reach Lineup. This is the list as of ${asOf}.`, true);
  } finally {
    asking = false;
  }
}

function noteTouch(event) {
  touching = event.type === "mousedown" ? event.button === 0 : event.touches?.length > 0;
  lastTouch = performance.now();
}

// Not pointer events: scrolling cancels those while the finger is still down.
for (const type of ["mousedown", "mouseup", "dragend", "touchstart", "touchend", "touchcancel"]) {
  addEventListener(type, noteTouch, { passive: true });
}

setInterval(poll, EVERY_MS);
document.addEventListener("visibilitychange", poll);
