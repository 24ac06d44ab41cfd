"""Real servers on loopback: waitress with one worker, gunicorn with two."""

import socket
import sqlite3
import sys
import time
from contextlib import ExitStack, closing
from http.client import HTTPResponse
from pathlib import Path

import pytest

from benchmarks.client import Visitor
from benchmarks.server import COMMAND, running_server
from benchmarks.tables import made_up_csv
from webapp.settings import MB

POINTS = b"x,y\n1,5.5\n2,7.5\n3,11.3\n"

either_server = pytest.mark.parametrize("workers", ["1", "2"], ids=["waitress", "gunicorn"])


def slope(visitor, path):
    return visitor.get(f"{path}.json").json["coefficients"][1]["estimate"]


def begin_post(server, length, *headers):
    """Send a request's head, and leave its body to the caller."""
    visitor = Visitor(server.url)
    visitor.connection.connect()
    head = ["POST /api/fit HTTP/1.1", "Host: localhost", f"Content-Length: {length}", *headers]
    visitor.connection.sock.sendall("\r\n".join([*head, "", ""]).encode())
    return visitor.connection.sock


def answer(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response.status, response.read().decode()


def test_two_servers_are_one_service(database):
    with running_server(database=database) as one, running_server(database=database) as other:
        teacher = Visitor(one.url)
        data = teacher.upload(POINTS).path
        student = Visitor(other.url)
        assert slope(student, data) == slope(teacher, data) == pytest.approx(2.9)

        room = teacher.post("/rooms", activity="guess", token=data[3:], x="x", y="y").path
        [code] = teacher.get(room).find(r'data-code="([A-Z]+)"')
        assert student.get(f"/join?code={code}").path == room
        assert student.post(f"{room}/entry", first=1, second=2).path == room
        assert Visitor(other.url, teacher.cookie).post(f"{room}/reveal").path == room
        assert "30.99" in Visitor(one.url, student.cookie).get(room).text

        # Both have the data set in their caches by now.
        assert teacher.post(f"{data}/delete").status == 303
        for visitor in (teacher, student):
            assert [visitor.get(path).status for path in (data, f"{data}.json", room)] == [404] * 3


def test_links_and_rooms_survive_a_kill(database):
    with running_server(database=database) as server:
        teacher, student = Visitor(server.url), Visitor(server.url)
        data = teacher.upload(POINTS).path
        room = teacher.post("/rooms", activity="collect", x="height", y="span").path
        student.get(room)
        student.post(f"{room}/entry", first=171.5, second=19)
        server.kill()
    with running_server(database=database) as server:
        teacher = Visitor(server.url, teacher.cookie)
        assert slope(teacher, data) == pytest.approx(2.9)
        assert "171.5" in teacher.get(room).text


@either_server
def test_an_oversized_upload_is_refused_before_its_body_is_sent(workers):
    with running_server("--workers", workers, "--max-upload-mb", "1") as server:
        with closing(begin_post(server, 500 * MB)) as connection:
            status, body = answer(connection)
        assert status == 413
        assert "limit of 1 MB" in body


def test_a_client_that_sends_all_of_an_oversized_upload_still_hears_why():
    with running_server("--max-upload-mb", "1") as server:
        visitor = Visitor(server.url)
        assert "limit of 1 MB" in visitor.upload(bytes(40 * MB)).text
        connection = visitor.connection.sock
        assert visitor.get("/health").status == 200
        assert visitor.connection.sock is connection


def test_stalled_uploads_do_not_hold_up_other_requests():
    with running_server("--threads", "2") as server, ExitStack() as stack:
        uploads = [stack.enter_context(begin_post(server, len(POINTS))) for _ in range(6)]
        for connection in uploads:
            connection.sendall(POINTS[:4])
        visitor = Visitor(server.url)
        visitor.connection.timeout = 20
        assert visitor.upload(POINTS, "/api/fit").status == 200
        for connection in uploads:
            connection.sendall(POINTS[4:])
        assert [answer(connection)[0] for connection in uploads] == [200] * 6


@either_server
def test_a_very_long_link_works(workers):
    with running_server("--workers", workers) as server:
        visitor = Visitor(server.url)
        link = f"{visitor.upload(POINTS).path}.json?y=y" + "&x=x" * 10_000
        assert visitor.get(link, {"Referer": server.url + link}).status == 200


@either_server
def test_shutdown_lets_a_request_finish(workers):
    with running_server("--workers", workers) as server:
        with closing(begin_post(server, len(POINTS), "Expect: 100-continue")) as connection:
            assert connection.recv(1000, socket.MSG_PEEK).startswith(b"HTTP/1.1 100")
            server.process.terminate()
            time.sleep(1)  # long enough for a careless server to be gone
            connection.sendall(POINTS)
            assert answer(connection)[0] == 200
        assert server.process.wait(timeout=60) == 0


def test_service_resumes_when_the_database_is_back(postgresql):
    with running_server(database=postgresql.new_database()) as server:
        visitor = Visitor(server.url)
        data = visitor.upload(POINTS).path
        postgresql.stop()
        try:
            for reply in (visitor.get(data), visitor.upload(POINTS), visitor.get("/health")):
                assert reply.status == 503
                assert "cannot reach its database" in reply.text
            assert visitor.upload(POINTS, "/api/fit").status == 200
        finally:
            postgresql.start()
        assert slope(visitor, data) == pytest.approx(2.9)
        assert visitor.upload(POINTS).status == 303


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
@either_server
def test_service_resumes_when_the_disk_has_room_again(workers):
    """A cap on the size of the server's files makes its writes fail as on a full disk."""
    import resource

    def cap_files(size):
        children = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()
        for pid in [server.pid, *map(int, children)]:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    # These fail in the database, in the form's temporary file and in the server's.
    uploads = [POINTS + b"4,12\n" * (size // 5) for size in (MB // 4, MB, 25 * MB)]
    with running_server("--workers", workers) as server:
        visitor = Visitor(server.url)
        data = visitor.upload(POINTS).path
        cap_files(MB // 8)
        for raw in uploads:
            reply = visitor.upload(raw)
            assert reply.status == 507
            assert "disk is full" in reply.text
        assert slope(visitor, data) == pytest.approx(2.9)
        cap_files(resource.RLIM_INFINITY)
        assert [visitor.upload(raw).status for raw in uploads] == [303] * 3


@either_server
def test_logs_hold_neither_data_nor_tokens(settings, workers):
    with running_server("--workers", workers, database=settings.database) as server:
        visitor = Visitor(server.url)
        data = visitor.upload(b"x,confidential\n1,2\n2,4\n3,7\n").path
        visitor.get(f"{data}?y=confidential&x=nothing")
        with closing(socket.create_connection(visitor.connection.sock.getpeername())) as garbled:
            garbled.sendall(f"GET {data}?y=confidential\r\nno header\r\n\r\n".encode())
            assert b" 400 " in garbled.recv(1000)
        # A real crash, with an error whose message quotes stored data.
        with closing(sqlite3.connect(settings.database.removeprefix("sqlite:///"))) as damaged:
            damaged.executescript("""
                CREATE TRIGGER fail BEFORE DELETE ON datasets
                BEGIN SELECT RAISE(FAIL, 'confidential'); END
            """)
        assert visitor.post(f"{data}/delete").status == 500
        log = server.log_file.read_text()
    assert "IntegrityError" in log
    assert "confidential" not in log
    assert data[3:] not in log


@either_server
def test_a_download_larger_than_the_servers_buffers_arrives_whole(workers):
    with running_server("--workers", workers) as server:
        visitor = Visitor(server.url)
        data = visitor.upload(made_up_csv(120_000, seed=0)).path
        rows = visitor.get(f"{data}/rows.csv?formula=y~.").content
        assert len(rows) > 20 * MB
        assert rows.count(b"\n") == 1 + 120_000
        assert visitor.get("/health").status == 200


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_idle_connections_give_way_where_sockets_are_few():
    with (
        running_server(command=("prlimit", "--nofile=200", *COMMAND)) as server,
        ExitStack() as browsers,
    ):
        for _ in range(150):  # the server takes 100
            visitor = Visitor(server.url)
            visitor.connection.timeout = 20  # an idle connection would otherwise stay for 60 s
            browsers.callback(visitor.connection.close)
            assert visitor.get("/health").status == 200


@either_server
def test_a_client_that_has_gone_is_noticed(workers, tmp_path):
    program = f"""
import pathlib, time
from webapp import cli, scheduling
def until_gone(ticket, ready):
    pathlib.Path({str(tmp_path)!r}, f"at first {{ticket.is_gone()}}").touch()
    while not ticket.is_gone():
        time.sleep(0.05)
    pathlib.Path({str(tmp_path)!r}, "gone").touch()
    raise scheduling.Busy
scheduling.HEAVY_WORK, scheduling._persevere = 0, until_gone
cli.main()
"""

    def appears(name):
        deadline = time.monotonic() + 20
        while not (tmp_path / name).exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        return (tmp_path / name).exists()

    with running_server("--workers", workers, command=(sys.executable, "-c", program)) as server:
        with begin_post(server, len(POINTS)) as connection:
            connection.sendall(POINTS)
            assert appears("at first False")
        assert appears("gone")
