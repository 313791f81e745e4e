"""That the benchmark runs and reckons rightly. What it measures is for no test to judge."""

import socket
import subprocess
import sys
import threading

import pytest

from empire_bridge.benchmark.results import Row, in_turns, percentile_99, table_line


def benchmark(folder, *flags):
    command = [sys.executable, "-m", "empire_bridge", "benchmark", "--quick", *flags]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_a_quick_run_gives_every_row_and_leaves_nothing_behind(tmp_path):
    run = benchmark(tmp_path)
    assert (run.returncode, run.stderr) == (0, "")
    rows = [line.strip("| ").split(" | ") for line in run.stdout.splitlines() if line.startswith("| ")][1:]
    works = "\n".join(row[0] for row in rows)
    for work in (
        "`map`",
        "`census`",
        "2,048",
        "reporter",
        "Longest wait",
        "in slices",
        "JSON",
        "Amiga folder",
        "ships",
        "journal",
        "`empire play`",
    ):
        assert work in works
    assert all(float(row[4].replace(",", "")) > 0 for row in rows)
    assert "met" not in run.stdout.split()  # so few samples earn no verdict
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("replies", "complaint"),
    [
        ([b"Enter country name:\n"], "is not Wolfpack Empire"),
        ([b"2 ready\n", b"0 ok\n", b"a no\n"], "POGO cannot log in"),
        ([b"2 ready\n", b"0 ok\n", b"0 ok\n", b"6 0 0\n", b"1 Empire 4\n6 0 0\n"], "must be 64 by 64"),
        (
            [
                *(b"2 ready\n", b"0 ok\n", b"0 ok\n", b"6 0 0\n"),
                b"1 Empire 4\n1 World size is 64 by 64.\n6 0 0\n",
                b'1 0 5 62 "POGO"\n1 1 4 62 "Someone"\n6 0 0\n',
            ],
            "that game has players",
        ),
    ],
)
def test_a_server_that_is_no_new_wolfpack_game_is_left_alone(tmp_path, replies, complaint):
    further_lines = []

    def answer(listener):
        with listener.accept()[0] as connection, connection.makefile("rb") as lines:
            for reply in replies:
                connection.sendall(reply)
                line = lines.readline()
            further_lines.append(line)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = threading.Thread(target=answer, args=[listener], daemon=True)
        server.start()
        run = benchmark(tmp_path, "--wolfpack", f"127.0.0.1:{listener.getsockname()[1]}")
        server.join(10)
    assert run.returncode == 2
    assert complaint in run.stderr
    assert further_lines == [b""]


def test_a_row_gives_the_median_of_its_runs_and_a_verdict():
    ours = [n / 1000 for n in range(1, 201)]
    assert percentile_99(ours) == 0.198
    runs = [Row("a", ours, "b", [theirs], most=2) for theirs in (0.05, 0.1, 0.01)]
    assert table_line(runs) == "| a | 100 ms | b | 50 ms | 2.01 | 1-10.1 | 2: MISSED |"
    assert table_line([Row("a", [2e6], "b", [1e6], most=2, in_bytes=True)]).endswith(
        "| 1 MB | 2 | 2-2 | 2: met |"
    )


def test_measures_take_turns_after_one_warming_each():
    ticks = iter(range(100)).__next__
    assert in_turns([ticks, ticks], rounds=2, each=2) == [[2, 3, 6, 7], [4, 5, 8, 9]]
