"""The 15 normal mixtures of Marron and Wand (1992), "Exact mean integrated squared error"."""

Numbers = tuple[float, ...]


def _columns(*components: tuple[float, float, float]) -> tuple[Numbers, Numbers, Numbers]:
    weights, means, sds = (tuple(map(float, column)) for column in zip(*components, strict=True))
    return weights, means, sds


MIXTURES: dict[str, tuple[Numbers, Numbers, Numbers]] = {
    "gaussian": _columns((1, 0, 1)),
    "skewed unimodal": _columns((1 / 5, 0, 1), (1 / 5, 1 / 2, 2 / 3), (3 / 5, 13 / 12, 5 / 9)),
    "strongly skewed": _columns(*((1 / 8, 3 * ((2 / 3) ** i - 1), (2 / 3) ** i) for i in range(8))),
    "kurtotic unimodal": _columns((2 / 3, 0, 1), (1 / 3, 0, 1 / 10)),
    "outlier": _columns((1 / 10, 0, 1), (9 / 10, 0, 1 / 10)),
    "bimodal": _columns((1 / 2, -1, 2 / 3), (1 / 2, 1, 2 / 3)),
    "separated bimodal": _columns((1 / 2, -3 / 2, 1 / 2), (1 / 2, 3 / 2, 1 / 2)),
    "skewed bimodal": _columns((3 / 4, 0, 1), (1 / 4, 3 / 2, 1 / 3)),
    "trimodal": _columns((9 / 20, -6 / 5, 3 / 5), (9 / 20, 6 / 5, 3 / 5), (1 / 10, 0, 1 / 4)),
    "claw": _columns((1 / 2, 0, 1), *((1 / 10, i / 2 - 1, 1 / 10) for i in range(5))),
    "double claw": _columns(
        *((49 / 100, mean, 2 / 3) for mean in (-1, 1)),
        *((1 / 350, (i - 3) / 2, 1 / 100) for i in range(7)),
    ),
    "asymmetric claw": _columns(
        (1 / 2, 0, 1), *((2 ** (1 - i) / 31, i + 1 / 2, 2**-i / 10) for i in range(-2, 3))
    ),
    "asymmetric double claw": _columns(
        *((46 / 100, mean, 2 / 3) for mean in (-1, 1)),
        *((1 / 300, -i / 2, 1 / 100) for i in (3, 2, 1)),
        *((7 / 300, i / 2, 7 / 100) for i in (1, 2, 3)),
    ),
    "smooth comb": _columns(
        *((2 ** (5 - i) / 63, (65 - 96 / 2**i) / 21, 32 / 63 / 2**i) for i in range(6))
    ),
    "discrete comb": _columns(
        *((2 / 7, (12 * i - 15) / 7, 2 / 7) for i in range(3)),
        *((1 / 21, 2 * i / 7, 1 / 21) for i in (8, 9, 10)),
    ),
}
"""The weights, means and sds of each."""
