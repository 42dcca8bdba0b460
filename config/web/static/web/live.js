// Keeps a result's page current. Conveniences only: every page works without this file.

{
  const EVERY_MS = 3000;
  const GIVE_UP_MS = 8000;
  const HAND_AWAY_MS = 1000;
  const PARTS = ["title", "facts", "caveats", "listing"];
  const byId = (id) => document.getElementById(id);
  const clock = () => new Date().toLocaleTimeString([], { hourCycle: "h23" });

  let asOf = clock();
  let touching = false;
  let lastTouch = -Infinity;
  let asking = false;

  function say(text, trouble = false) {
    const line = byId("freshness");
    // Only trouble is announced: a screen reader would read the time out for ever.
    line.role = trouble ? "alert" : null;
    if (line.textContent !== text) line.textContent = text;
    line.classList.toggle("trouble", trouble);
  }

  const isInUse = () =>
    touching ||
    performance.now() - lastTouch < HAND_AWAY_MS ||
    document.querySelector(".pressed, #listing .editor") ||
    byId("listing").contains(getSelection().isCollapsed ? null : getSelection().anchorNode);

  function draw(page) {
    const focused = byId("listing").contains(document.activeElement) && document.activeElement;
    const nameOf = (control) => control.id || control.ariaLabel || control.textContent;
    const open = [...byId("listing").querySelectorAll("details[open][id]")];
    document.title = page.title;
    for (const part of PARTS.map((id) => page.getElementById(id)).filter(Boolean)) {
      byId(part.id)?.replaceWith(part);
      htmx.process(part);
    }
    for (const { id } of open) byId(id)?.setAttribute("open", "");
    const controls = focused ? byId("listing").querySelectorAll("a, button, summary") : [];
    [...controls].find((each) => nameOf(each) === nameOf(focused))?.focus({ preventScroll: true });
  }

  async function poll() {
    const listing = byId("listing");
    if (!byId("freshness") || !listing || document.hidden || asking) return;
    asking = true;
    try {
      const answer = await fetch(listing.dataset.address, {
        headers: { "Lineup-Seen": listing.dataset.seen },
        signal: AbortSignal.timeout(GIVE_UP_MS),
      });
      if (answer.status === 404) {
        listing.dataset.seen = "";
        if (!hasTyping(listing)) listing.replaceChildren();
        return say(byId("freshness").dataset.gone, true);
      }
      if (answer.redirected) return say(`You are signed out. This is the list as of ${asOf}.`, true);
      if (answer.status === 429) return say(`Lineup is busy. This is the list as of ${asOf}.`);
      if (!answer.ok) throw new Error(answer.statusText);
      if (answer.status === 200) {
        const page = new DOMParser().parseFromString(await answer.text(), "text/html");
        if (listing !== byId("listing")) return; // A press has drawn a later list meanwhile.
        if (isInUse()) return say("Someone has changed this. It will refresh when you finish.");
        draw(page);
      }
      say(`Updated ${(asOf = clock())}`);
    } catch {
      say(`Can't reach Lineup. This is the list as of ${asOf}.`, true);
    } finally {
      asking = false;
    }
  }

  // Not pointer events: scrolling cancels those while the finger is still down.
  for (const type of ["mousedown", "mouseup", "dragend", "touchstart", "touchend", "touchcancel"]) {
    addEventListener(
      type,
      (event) => {
        touching = type === "mousedown" ? event.button === 0 : event.touches?.length > 0;
        lastTouch = performance.now();
      },
      { passive: true },
    );
  }

  if (byId("freshness")) say(`Updated ${asOf}`);
  setInterval(poll, EVERY_MS);
  document.addEventListener("visibilitychange", poll);
}
