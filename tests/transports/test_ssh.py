"""The SSH listener, called by asyncssh's client."""

import asyncio
import socket
import stat

import asyncssh
import pytest

from empire_bridge.transports.ssh import host_keys
from empire_formats.errors import EmpireError
from support.terminals import Caller, Parrot, empire_serving, listening_to, new_game, wait_for


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    path = tmp_path_factory.mktemp("ssh") / "key"
    host_keys(path)
    return path


def call(address, conversation):
    async def connect():
        host, port = address.split(":")
        plain = {"known_hosts": None, "config": None, "client_keys": None, "agent_path": None}
        async with asyncssh.connect(host, int(port), username="Avalon", **plain) as connection:
            return await conversation(connection)

    return asyncio.run(connect())


def test_a_visit_with_its_size_its_hint_and_a_hidden_password(key):
    async def play(connection):
        visit = await connection.create_process(term_type="xterm", term_size=(100, 30))
        await visit.stdout.readuntil("> ")
        visit.change_terminal_size(90, 40)
        visit.stdin.write("\x10\rlogin\rbye\r")
        return await visit.stdout.read(), (await visit.wait()).exit_status

    game = Parrot()
    with listening_to(game, "--ssh", f"0,key={key}") as (address,):
        assert call(address, play) == ("Avalon\r\n[Avalon]\r\n> login\r\nPassword: \r\nFarewell\r\n", 0)
    terminal = game.visits[0].terminal
    assert (terminal.columns, terminal.rows, terminal.ansi) == (90, 40, True)
    assert str(game.visits[0].origin) == "ssh 127.0.0.1"


def test_a_long_paste_with_no_pty_is_played_in_order_and_not_echoed(key):
    lines = [f"line {number} " + "x" * 60 for number in range(600)]
    with listening_to(Parrot(), "--ssh", f"0,key={key}") as (address,):
        done = call(address, lambda connection: connection.run(input="\n".join([*lines, ""])))
    assert done.stdout == "Banner\r\n> " + "".join(f"[{line}]\r\n> " for line in lines)


def test_there_is_no_command_file_transfer_or_forwarding(key, tmp_path):
    game = Parrot()
    with (
        socket.create_server(("127.0.0.1", 0)) as target,
        listening_to(game, "--ssh", f"0,key={key}") as (address,),
    ):
        for attempt in (
            lambda connection: connection.run("true"),
            lambda connection: connection.start_sftp_client(),
            lambda connection: connection.open_connection(*target.getsockname()),
            lambda connection: connection.open_unix_connection(str(tmp_path / "socket")),
            lambda connection: connection.forward_remote_port("127.0.0.1", 0, *target.getsockname()),
        ):
            with pytest.raises((asyncssh.ChannelOpenError, asyncssh.ChannelListenError)):
                call(address, attempt)
    assert not game.visits


def test_a_connection_has_one_visit_which_ends_with_it(key):
    async def twice(connection):
        await (await connection.create_process()).stdout.readuntil("> ")
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.create_process()
        connection.abort()

    game = Parrot()
    with listening_to(game, "--ssh", f"0,key={key}") as (address,):
        call(address, twice)
        wait_for(lambda: game.visits[0].hung_up)
    assert len(game.visits) == 1


def test_unfinished_handshakes_are_limited_in_number_and_time(key):
    game = Parrot(connections_per_address=1, login_seconds=1)
    with listening_to(game, "--ssh", f"0,key={key}") as (address,), Caller.dial(address) as first:
        first.until(b"SSH-2.0")
        with Caller.dial(address) as second:
            assert second.until_closed() == b""
        first.until_closed()


def test_wrong_passwords_lock_an_address_out(key, tmp_path):
    with empire_serving(new_game(tmp_path), "--ssh", f"0,key={key}", "--max-login-failures", 1) as places:
        call(places["ssh"], lambda connection: connection.run(input="god\nwrong\n"))
        assert (
            "Too many wrong passwords"
            in call(places["ssh"], lambda connection: connection.run(input="")).stdout
        )


def test_the_host_key_is_private_and_is_kept(key):
    stored = key.read_bytes()
    assert [each.get_algorithm() for each in host_keys(key)] == ["ssh-ed25519", "ssh-rsa"]
    assert key.read_bytes() == stored and stat.S_IMODE(key.stat().st_mode) == 0o600


@pytest.mark.parametrize("length", [0, 100])
def test_a_damaged_host_key_is_named_and_not_replaced(key, tmp_path, length):
    (tmp_path / "key").write_bytes(key.read_bytes()[:length])
    with pytest.raises(EmpireError, match="key: expected an SSH private key"):
        host_keys(tmp_path / "key")
    assert (tmp_path / "key").stat().st_size == length
