import json
import signal
import socket
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from tests import samples
from tests.site import PASSWORD, Visitor, wait_until

IMPORT = "/inventory/import/"


def test_a_first_start(new_site):
    site = new_site().start()
    assert f"{site.url}/\nData folder: {site.data}\n" in site.printed
    for name in ["secret_key", "lineup.sqlite3"]:
        assert stat.S_IMODE((site.data / name).stat().st_mode) == 0o600
    assert site.run("check", PYTHONTZPATH="", LINEUP_TIME_ZONE="Asia/Taipei").returncode == 0
    assert Visitor(site).get("/static/admin/css/base.css").status == 200
    assert "already in use" in site.run("serve", "--port", site.port).stderr

    owner, link = site.owner(), site.welcome_path
    assert Visitor(site).get(link).status == 404
    assert "Not Found: /accounts/welcome/…" in site.log
    site.stop()
    assert "welcome" not in site.start().printed
    assert owner.get("/").path == "/"


def test_eight_clients_write_during_a_large_import(site):
    owner = site.start(workers=2).owner()
    owner.post(IMPORT, text="Mew 1 2")
    with ThreadPoolExecutor(10) as pool:
        importing = pool.submit(owner.post, IMPORT, file=samples.pokemon_csv(100_000))

        def repeat(work):
            statuses = [work().status]
            while not importing.done() and len(statuses) < 500:
                time.sleep(0.1)
                statuses.append(work().status)
            return statuses

        def write():
            return owner.post("/inventory/1/pokemon/", name="Abra", current_hp=1, max_hp=2)

        writers = [pool.submit(repeat, write) for _ in range(8)]
        reads = repeat(lambda: owner.get("/inventory/1/"))
        writes = [status for writer in writers for status in writer.result()]
    assert {*reads, *writes, importing.result().status} == {200}
    assert site.ask("Pokemon.objects.count()") == str(100_001 + len(writes))
    assert site.log == ""


def test_an_oversized_upload_is_refused_before_it_is_sent(site):
    connection = HTTPConnection("127.0.0.1", site.start().port, timeout=30)
    connection.request("POST", IMPORT, headers={"Content-Length": str(27 * 1024 * 1024)})
    response = connection.getresponse()
    assert (response.status, "limit of 25 MB" in response.read().decode()) == (413, True)
    connection.close()
    assert site.owner().post(IMPORT, file=b"x" * 60_000_000).status == 413
    assert "Traceback" not in site.log


def test_an_oversized_upload_is_not_asked_for(site):
    head = "Host: 127.0.0.1\r\nContent-Length: 60000000\r\nExpect: 100-continue"
    with socket.create_connection(("127.0.0.1", site.start().port), timeout=30) as client:
        client.sendall(f"POST {IMPORT} HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert client.recv(12) == b"HTTP/1.1 413"


def test_the_start_of_a_refused_body_is_not_taken_for_a_request(site):
    head = f"POST {IMPORT} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 60000000\r\n\r\n"
    with socket.create_connection(("127.0.0.1", site.start().port), timeout=30) as client:
        client.sendall(f"{head}--part\r\nContent-Disposition: form-data\r\n\r\n".encode())
        client.sendall(b"x" * 30_000_000)
        client.shutdown(socket.SHUT_WR)
        answer = client.makefile("rb").read()
    assert (answer[9:12], answer.count(b"HTTP/1.")) == (b"413", 1)


def test_sigterm_lets_a_running_request_finish(site):
    owner = site.start().owner()
    body, headers = owner.encode({"file": samples.pokemon_csv(20_000)})
    headers |= {"Content-Length": len(body), "Host": "127.0.0.1", "Expect": "100-continue"}
    headers["Cookie"] = owner.cookie_header
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    with socket.create_connection(("127.0.0.1", site.port), timeout=60) as client:
        client.sendall(f"POST {IMPORT} HTTP/1.1\r\n{head}\r\n".encode())
        assert b"100 Continue" in client.recv(100)  # The server is now reading the request.
        site.server.send_signal(signal.SIGTERM)
        client.sendall(body)
        assert b"302 Found" in client.recv(100)
    assert site.server.wait(60) == 0
    assert site.ask("Pokemon.objects.count()") == "20000"


def test_signing_in_behind_a_proxy(site):
    site.env["LINEUP_URL"] = origin = "https://lineup.example"
    site.start()
    site.ask(f"User.objects.create_superuser('owner', password={json.dumps(PASSWORD)})")
    connection = HTTPConnection("127.0.0.1", site.port)
    proxied = {"Host": "lineup.example", "X-Forwarded-Proto": "https", "Origin": origin}

    def send(method, headers, body=None):
        connection.request(method, "/accounts/login/", body, headers)
        response = connection.getresponse()
        response.read()
        return response, SimpleCookie("; ".join(response.headers.get_all("Set-Cookie", [])))

    assert send("GET", {})[0].headers["Location"] == f"{origin}/accounts/login/"
    token = send("GET", proxied)[1]["csrftoken"].value
    form = {"Cookie": f"csrftoken={token}", "Content-Type": "application/x-www-form-urlencoded"}
    data = {"username": "owner", "password": PASSWORD, "csrfmiddlewaretoken": token}
    response, cookies = send("POST", proxied | form, urlencode(data))
    assert (response.status, cookies["sessionid"]["secure"]) == (302, True)


def test_a_served_site_clears_expired_trash_by_itself(site):
    site.run("sort_inventory", "--save", stdin="Mew 1 2")
    site.ask("Inventory.objects.update(deleted_at='2020-01-01T00:00Z')")
    assert site.ask("Pokemon.objects.count()") == "1"
    site.start()
    wait_until(lambda: site.ask("Pokemon.objects.count(), Change.objects.count()") == "0 0")


def test_a_served_site_clears_failed_sign_ins_that_no_longer_count(site):
    site.ask("[AccessAttempt.objects.create(username=n, failures_since_start=1) for n in 'ab']")
    site.ask("AccessAttempt.objects.filter(username='a').update(attempt_time='2020-01-01T00:00Z')")
    site.start()
    wait_until(lambda: site.ask("*AccessAttempt.objects.values_list('username')") == "('b',)")


def test_the_host_given_is_allowed_beside_the_public_address(site):
    site.env["LINEUP_URL"] = "http://lineup.example"
    site.launch("--host", "127.0.0.2")
    site.url = f"http://127.0.0.2:{site.port}"
    assert Visitor(site.ready()).get("/accounts/login/").status == 200
