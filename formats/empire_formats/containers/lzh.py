"""The compression methods of LHA archives.

They are written out here because the packages that decode -lh1-, the method of 1990's LhArc, need a C
compiler on current versions of Python.
"""

from collections.abc import Iterator

_LITERALS = 256
_SHORTEST_MATCH = 3

# A byte to append, or the (length, distance) of earlier output to repeat.
_Token = int | tuple[int, int]


class BadStream(Exception):
    """The packed data ends early or makes no sense."""


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._bytes = iter(data)
        self._held = 0
        self._count = 0

    def take(self, count: int) -> int:
        while self._count < count:
            byte = next(self._bytes, None)
            if byte is None:
                raise BadStream
            self._held = self._held << 8 | byte
            self._count += 8
        self._count -= count
        value = self._held >> self._count
        self._held -= value << self._count
        return value


class _FixedCode:
    """A canonical Huffman code, given by the length of each symbol's code word."""

    def __init__(self, lengths: list[int], only_symbol: int | None = None) -> None:
        self._only_symbol = only_symbol
        self._symbols: dict[int, int] = {}
        # Code words are kept with a leading 1, so that those of different lengths never collide.
        word, previous = 1, 0
        for length, symbol in sorted((length, symbol) for symbol, length in enumerate(lengths) if length):
            word <<= length - previous
            self._symbols[word] = symbol
            word, previous = word + 1, length

    def read(self, bits: _Bits) -> int:
        if self._only_symbol is not None:
            return self._only_symbol
        word = 1
        for _ in range(16):
            word = word << 1 | bits.take(1)
            if word in self._symbols:
                return self._symbols[word]
        raise BadStream


class _AdaptiveCode:
    """A Huffman tree that follows the symbols seen so far. Nodes lie in order of rising weight."""

    _SYMBOLS = 314
    _NODES = 2 * _SYMBOLS - 1
    _HALVE_AT = 0x8000

    def __init__(self) -> None:
        self._build([(1, self._NODES + symbol) for symbol in range(self._SYMBOLS)])

    def _build(self, nodes: list[tuple[int, int]]) -> None:
        """A node is its weight and its first child; a child of _NODES or more stands for a symbol."""
        for child in range(0, self._NODES - 1, 2):
            weight = nodes[child][0] + nodes[child + 1][0]
            place = len(nodes)
            while nodes[place - 1][0] > weight:
                place -= 1
            nodes.insert(place, (weight, child))
        self._weight = [weight for weight, _ in nodes] + [2 * self._HALVE_AT]
        self._child = [child for _, child in nodes]
        self._parent = [-1] * (self._NODES + self._SYMBOLS)
        for node in range(self._NODES):
            self._adopt(node)

    def _adopt(self, node: int) -> None:
        child = self._child[node]
        self._parent[child] = node
        if child < self._NODES:
            self._parent[child + 1] = node

    def read(self, bits: _Bits) -> int:
        leaf = self._child[-1]
        while leaf < self._NODES:
            leaf = self._child[leaf + bits.take(1)]
        if self._weight[self._NODES - 1] == self._HALVE_AT:
            nodes = zip(self._weight, self._child, strict=False)
            self._build([((weight + 1) // 2, child) for weight, child in nodes if child >= self._NODES])
        self._promote(self._parent[leaf])
        return leaf - self._NODES

    def _promote(self, node: int) -> None:
        weight, child = self._weight, self._child
        while node >= 0:
            raised = weight[node] + 1
            last = node
            while weight[last + 1] < raised:
                last += 1
            if last != node:
                child[node], child[last] = child[last], child[node]
                self._adopt(node)
                self._adopt(last)
            weight[last] = raised
            node = self._parent[last]


def _adaptive_tokens(bits: _Bits) -> Iterator[_Token]:
    symbols = _AdaptiveCode()
    distances = _FixedCode([3] + [4] * 3 + [5] * 8 + [6] * 12 + [7] * 24 + [8] * 16)
    while True:
        symbol = symbols.read(bits)
        if symbol < _LITERALS:
            yield symbol
        else:
            yield symbol - _LITERALS + _SHORTEST_MATCH, (distances.read(bits) << 6 | bits.take(6)) + 1


def _read_small_code(bits: _Bits, count_bits: int, skip_after: int | None = None) -> _FixedCode:
    count = bits.take(count_bits)
    if not count:
        return _FixedCode([], bits.take(count_bits))
    lengths: list[int] = []
    while len(lengths) < count:
        length = bits.take(3)
        while 7 <= length <= 16 and bits.take(1):
            length += 1
        lengths.append(length)
        if len(lengths) == skip_after:
            lengths += [0] * bits.take(2)
    return _FixedCode(lengths)


def _read_symbol_code(bits: _Bits) -> _FixedCode:
    length_code = _read_small_code(bits, 5, skip_after=3)
    count = bits.take(9)
    if not count:
        return _FixedCode([], bits.take(9))
    lengths: list[int] = []
    while len(lengths) < count:
        match length_code.read(bits):
            case 0:
                lengths.append(0)
            case 1:
                lengths += [0] * (bits.take(4) + 3)
            case 2:
                lengths += [0] * (bits.take(9) + 20)
            case length:
                lengths.append(length - 2)
    return _FixedCode(lengths)


def _block_tokens(bits: _Bits, distance_count_bits: int) -> Iterator[_Token]:
    while count := bits.take(16):
        symbols = _read_symbol_code(bits)
        widths = _read_small_code(bits, distance_count_bits)
        for _ in range(count):
            symbol = symbols.read(bits)
            if symbol < _LITERALS:
                yield symbol
            else:
                width = widths.read(bits)
                distance = (1 << width - 1) + bits.take(width - 1) if width else 0
                yield symbol - _LITERALS + _SHORTEST_MATCH, distance + 1


_STORED = ("-lh0-", "-lz4-")
_DISTANCE_COUNT_BITS = {"-lh4-": 4, "-lh5-": 4, "-lh6-": 5, "-lh7-": 5}
METHODS = (*_STORED, "-lh1-", *_DISTANCE_COUNT_BITS)


def unpack(method: str, packed: bytes, size: int) -> bytes:
    """The first `size` bytes, or as many as come before the stream goes wrong."""
    if method in _STORED:
        return packed[:size]
    bits = _Bits(packed)
    tokens = (
        _adaptive_tokens(bits) if method == "-lh1-" else _block_tokens(bits, _DISTANCE_COUNT_BITS[method])
    )
    # A match may reach back before the start of the file, where it finds spaces.
    window = 1 << 16
    output = bytearray(b" " * window)
    try:
        while len(output) < window + size:
            token = next(tokens)
            if isinstance(token, int):
                output.append(token)
                continue
            length, distance = token
            if distance > window:
                break
            start = len(output) - distance
            output += (output[start : start + length] * (length // distance + 1))[:length]
    except (BadStream, StopIteration):
        pass
    return bytes(output[window : window + size])
