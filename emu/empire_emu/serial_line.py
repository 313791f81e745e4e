"""A serial port, by device name or pyserial URL, that pexpect can wait on."""

import serial
from pexpect import EOF, TIMEOUT
from pexpect.spawnbase import SpawnBase

_PATIENCE = 0.01


class SerialLine(SpawnBase):  # type: ignore[type-arg]
    """pexpect's own classes need a file descriptor, which some kinds of port (`rfc2217://`) lack."""

    def __init__(self, url: str, baud: int = 9600) -> None:
        """Raises OSError if the port cannot be opened, or ValueError if the URL makes no sense."""
        super().__init__()
        self.delayafterread = None
        self._port = serial.serial_for_url(url, baudrate=baud, timeout=_PATIENCE)

    def read_nonblocking(self, size: int = 1, timeout: float | None = None) -> bytes:
        try:
            data: bytes = self._port.read(size)
        except OSError as error:
            raise EOF(str(error)) from None
        return data

    def take(self, count: int, timeout: float) -> bytes:
        """The next `count` bytes, or as many as arrive in time. Raises pexpect.EOF if the line closes."""
        if count == 0:
            return b""
        if self.expect([b"(?s)\\A.{%d}" % count, TIMEOUT], timeout=timeout) == 0:
            return bytes(self.after)  # type: ignore[arg-type]
        return self.take_all(0)

    def take_all(self, timeout: float) -> bytes:
        """Whatever has arrived, waiting up to `timeout` for the first of it."""
        if self.expect([b"(?s).+", TIMEOUT], timeout=timeout) == 0:
            return bytes(self.after)  # type: ignore[arg-type]
        return b""

    def send(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except OSError as error:
            raise EOF(str(error)) from None

    def close(self) -> None:
        self._port.close()
