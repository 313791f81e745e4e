"""A modem on a serial port that is shared by RFC 2217, with pyserial's own server end."""

import contextlib
import socket
import threading

from serial.rfc2217 import PortManager

from support.terminals import Caller

_MODEM_STATE = b"\xff\xfa\x2c\x6b"


class Modem:
    """`caller` is the far end of the telephone line, which is garbled unless the two speeds agree."""

    def __init__(self, reports_at_once=True):
        self._reports = reports_at_once
        # What PortManager takes for a serial port.
        self.baudrate, self.bytesize, self.parity, self.stopbits = 9600, 8, "N", 1
        self.xonxoff = self.rtscts = self.rts = self.break_condition = self.ri = self.cd = False
        self.cts = self.dsr = True
        self.dtr_changes = []
        self.speeds_heard_at = []
        self.caller_baud = None
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"rfc2217://127.0.0.1:{self._listener.getsockname()[1]}"
        self._line, far_end = socket.socketpair()
        self.caller = Caller(far_end)
        self._lock = threading.Lock()
        for carry in (self._carry_from_host, self._carry_to_host):
            threading.Thread(target=carry, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.caller.close()
        self._listener.close()

    @property
    def dtr(self):
        return bool(self.dtr_changes) and self.dtr_changes[-1]

    @dtr.setter
    def dtr(self, level):
        if level != self.dtr:
            self.dtr_changes.append(level)
            if not level and self.cd:
                self.set_carrier(False)

    def reset_input_buffer(self):
        """This modem holds nothing back."""

    reset_output_buffer = reset_input_buffer

    def set_carrier(self, level):
        self.cd, self._reports = level, True
        self._manager.check_modem_lines()

    def answer(self, baud=9600):
        self.caller.send(b"\r\nRING\r\n")
        self.set_carrier(True)
        self.caller.send(b"\r\nCONNECT %d\r\n" % baud)

    def write(self, data):
        if data.startswith(_MODEM_STATE) and not self._reports:
            return
        with self._lock:
            self._host.sendall(data)

    def _carry_from_host(self):
        with contextlib.suppress(OSError):
            self._host = self._listener.accept()[0]
            self._host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._manager = PortManager(self, self)
            with self._host:
                while data := self._host.recv(4096):
                    self._line.sendall(b"".join(self._manager.filter(data)))

    def _carry_to_host(self):
        with contextlib.suppress(OSError), self._line:
            while data := self._line.recv(4096):
                self.speeds_heard_at.append(self.baudrate)
                if self.caller_baud not in (None, self.baudrate):
                    data = b"\xe6\x80" * len(data)
                self.write(b"".join(self._manager.escape(data)))
