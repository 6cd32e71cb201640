"""The figure shows the right numbers, keeps users' text as text, and is the same every time."""

import os
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from scheffe_cli import api
from scheffe_cli.errors import InputError
from scheffe_cli.fitting.outliers import Stray
from scheffe_cli.io.memory import sample_from
from scheffe_cli.report.figure import FORMATS, save_figure
from scheffe_cli.report.figure.page import drawn
from scheffe_cli.report.figure.sheet import MOST_PANELS
from scheffe_cli.report.figure.style import house_style
from scheffe_cli.report.histogram import histogram


def normal(mean, sd, **more):
    return {"family": "normal", "mean": mean, "sd": sd, **more}


def mixture(weights, *components):
    return {"family": "mixture", "weights": weights, "components": list(components)}


def categorical(name, values, weights):
    probs = (np.asarray(weights) / np.sum(weights)).tolist()
    return {"name": name, "family": "categorical", "values": list(values), "probs": probs}


def random():
    return np.random.default_rng(6)


def figure_of(*results):
    with house_style(), np.errstate(all="ignore"):
        return drawn(results)


def marked(axes, name):
    return [artist for artist in axes.get_children() if artist.get_gid() == name]


def spans(axes, name):
    return np.array([(box.get_x(), box.get_x() + box.get_width()) for box in marked(axes, name)])


def svg_texts(results, folder):
    save_figure(results, folder / "figure.svg")
    root = ElementTree.parse(folder / "figure.svg")
    return [node.text for node in root.iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture(scope="module")
def draws():
    return np.sort(random().normal(size=200))


@pytest.fixture(scope="module")
def match(draws):
    return api.choose(draws, [normal(0, 2, name="wide"), normal(0, 1, name="narrow")])


@pytest.fixture(scope="module")
def panels(match):
    return figure_of(match).axes


def test_the_curves_are_scipys_densities_with_the_winner_first(panels):
    for line, sd in zip(marked(panels[0], "candidate"), (1, 2), strict=True):
        x, y = line.get_data()
        assert y == pytest.approx(stats.norm(0, sd).pdf(x), rel=1e-3)


def test_the_bars_are_numpys_histogram(panels, draws):
    heights, edges, _ = marked(panels[0], "data")[0].get_data()
    assert heights == pytest.approx(np.histogram(draws, edges)[0] / 200 / np.diff(edges))


def test_the_cdf_qq_and_pp_panels_agree_with_scipy(panels, draws):
    cdf, qq, pp = (marked(axes, "candidate")[0].get_data() for axes in panels[1:4])
    ranks = np.arange(1, 201)
    assert cdf[1] == pytest.approx(stats.norm.cdf(cdf[0]))
    assert np.array(qq) == pytest.approx(np.array([stats.norm.ppf((ranks - 0.5) / 200), draws]))
    assert np.array(pp) == pytest.approx(np.array([stats.norm.cdf(draws), ranks / 200]))


def test_the_shaded_set_is_where_the_first_listed_is_denser(panels):
    crossing, (low, high) = np.sqrt(8 * np.log(2) / 3), panels[0].get_xlim()
    expected = np.array([(low, -crossing), (crossing, high)])
    assert spans(panels[0], "deciding-set") == pytest.approx(expected)


def test_counts_are_drawn_as_probabilities_and_shaded_in_whole_cells():
    spec = [{"family": "poisson", "mean": mean} for mean in (3, 4)]
    main = figure_of(api.choose(random().poisson(3, 500), spec)).axes[0]
    x, y = marked(main, "candidate")[0].get_data()
    assert y[x >= 0] == pytest.approx(stats.poisson(3).pmf(x[x >= 0]))
    # The two cross at 1 / log(4/3) = 3.48.
    assert spans(main, "deciding-set")[-1, 1] == pytest.approx(3.5)


def test_a_mixtures_components_are_drawn_with_their_weights(draws):
    spec = [mixture([0.3, 0.7], normal(-1, 0.5), normal(0.5, 1)), normal(9, 1)]
    lines = marked(figure_of(api.choose(draws, spec)).axes[0], "component")
    for line, (weight, mean, sd) in zip(lines, [(0.3, -1, 0.5), (0.7, 0.5, 1)], strict=True):
        x, y = line.get_data()
        assert y == pytest.approx(weight * stats.norm(mean, sd).pdf(x), abs=1e-4)


@pytest.mark.parametrize("decimals", [2, 12])
def test_an_atom_is_a_spike_and_is_kept_out_of_the_bars(decimals):
    data = np.r_[np.zeros(300), random().normal(5, 1, 700).round(decimals)]
    spec = [mixture([w, 1 - w], {"family": "point", "value": 0}, normal(5, 1)) for w in (0.3, 0.5)]
    main, *_, spikes = (axes for axes in figure_of(api.choose(data, spec)).axes if axes.axison)
    assert marked(spikes, "spikes")[0].get_xydata() == pytest.approx(np.array([[0, 0.3]]))
    heights, edges, _ = marked(main, "data")[0].get_data()
    assert heights @ np.diff(edges) == pytest.approx(0.7)
    shaded = [any(a < x < b for a, b in spans(main, "deciding-set")) for x in (0, 5)]
    assert shaded == [False, True]


def test_a_heavy_tail_is_drawn_per_decade_on_a_log_axis():
    spec = [{"family": "lognormal", "mu": mu, "sigma": 2} for mu in (0, 3)]
    main = figure_of(api.choose(random().lognormal(0, 2, 2000), spec)).axes[0]
    x, y = marked(main, "candidate")[0].get_data()
    assert y == pytest.approx(stats.norm(0, 2 / np.log(10)).pdf(x), rel=1e-3)


def test_a_far_outlier_is_counted_at_the_edge_and_shown_in_the_qq_panel(draws):
    main, _, qq, *_ = figure_of(api.choose(np.r_[draws, 1e9], [normal(0, 1), normal(1, 1)])).axes
    assert main.get_xlim()[1] < 10
    assert [text.get_text() for text in main.texts] == ["1 above →"]
    heights = marked(qq, "candidate")[0].get_ydata()
    assert len(heights) == 201
    assert heights.max() < qq.get_ylim()[1] < 20 * np.ptp(heights[:-1])


def test_a_stray_stretch_is_hatched(match):
    main = figure_of(replace(match, stray=Stray(0.05, ((1.5, 2.0),)))).axes[0]
    assert spans(main, "stray") == pytest.approx(np.array([(1.5, 2.0)]), abs=0.06)


def test_a_large_offset_moves_to_the_axis_title(draws):
    spec = [normal(1.7e9, 0.01), normal(1.7e9, 0.02)]
    main = figure_of(api.choose(1.7e9 + draws / 100, spec, resolution=0)).axes[0]
    assert main.get_xlabel() == "value − 1700000000"
    x, y = marked(main, "candidate")[0].get_data()
    assert y == pytest.approx(stats.norm(0, 0.01).pdf(x), rel=1e-2)


def test_the_title_and_the_table_state_the_result(match, tmp_path):
    texts = svg_texts([match], tmp_path)
    assert {"Winner: narrow", "normal(mean=0, sd=1)", "wide"} <= set(texts)
    assert any(text.startswith(f"Fit: {match.verdict}:") for text in texts)
    cells = [text for text in figure_of(match).axes[4].texts if text.get_position()[0] > 5]
    bounds = [float(text.get_text()) for text in cells[1:]]
    assert bounds == pytest.approx([row.tv_lower for row in match.table], abs=1e-3)


def test_without_a_winner_the_title_says_so(match):
    title = figure_of(replace(match, winner=None, judgement=None)).texts[0]
    assert title.get_text() == "No winner"


def test_hostile_names_and_labels_stay_text(tmp_path):
    labels = [r"$\frac{$", "<b>&amp;", "_under", "a\x1b[31m", "日本語"]
    spec = [categorical("_$x^2$", labels, [1] * 5), categorical("W" * 500, labels, range(1, 6))]
    texts = svg_texts([api.choose(labels * 20, spec)], tmp_path)
    assert {*labels[:3], r"a\x1b[31m", "日本語", "Winner: _$x^2$"} <= set(texts)
    assert texts.count("_$x^2$") == 2, "once in the legend and once in the table"
    assert max(map(len, texts)) < 200


def test_of_many_labels_the_commonest_are_shown_and_the_rest_counted():
    ranks = np.arange(1, 2001)
    labels = [f"w{rank}" for rank in ranks]
    spec = [categorical("flat", labels, ranks**0), categorical("zipf", labels, 1 / ranks)]
    main = figure_of(api.choose(labels, spec, counts=10**6 // ranks)).axes[0]
    assert [text.get_text() for text in main.get_xticklabels()] == labels[:20]
    assert main.texts[0].get_text() == "1,980 more hold 56% →"


def test_groups_get_a_panel_each_up_to_a_stated_limit(match):
    figure = figure_of(*(replace(match, group=f"g{at}") for at in range(MOST_PANELS + 6)))
    assert len(figure.axes) == MOST_PANELS
    assert "(6 not shown)" in figure.texts[0].get_text()


@pytest.mark.parametrize("data", [[5.5], [7] * 30, [0, 1] * 20, [-1.7e308, 0.5, 1.7e308]])
def test_degenerate_data_are_drawn(data, tmp_path):
    assert "QQ" in svg_texts([api.choose(data, [normal(0, 1), normal(1, 1)])], tmp_path)


def test_the_file_stays_small_however_many_the_rows(tmp_path):
    values = random().normal(size=200_000)
    result = api.choose(values, [normal(0, 1), normal(1, 1)], counts=np.full(len(values), 50))
    save_figure([result], tmp_path / "large.svg")
    assert (tmp_path / "large.svg").stat().st_size < 300_000


def test_another_process_with_a_hostile_matplotlibrc_writes_the_same_bytes_in_silence(tmp_path):
    settings = "text.usetex: True\nfont.family: Nonesuch\nsavefig.bbox: tight\nno such key: 1\n"
    (tmp_path / "matplotlibrc").write_text(settings)
    data, spec = [0.1, 0.5, 0.7, 1.3, 2.9], [normal(1, 1, name="日本語"), normal(3, 1)]
    script = f"""
import sys
from scheffe_cli import api
from scheffe_cli.cli import execute
result = api.choose({data}, {spec!a})
assert "matplotlib" not in sys.modules
for suffix in {FORMATS}:
    result.plot("theirs" + suffix)
assert "matplotlib.pyplot" not in sys.modules
"""
    run = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"SOURCE_DATE_EPOCH": "1"},
        capture_output=True,
    )
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
    for suffix in FORMATS:
        save_figure([api.choose(data, spec)], ours := tmp_path / f"ours{suffix}")
        assert ours.read_bytes() == (tmp_path / f"theirs{suffix}").read_bytes()


@pytest.mark.parametrize("name", ["figure.jpg", "figure", "missing/figure.svg"])
def test_a_path_that_cannot_be_written_is_refused_and_leaves_nothing(match, name, tmp_path):
    with pytest.raises(InputError, match="figure"):
        save_figure([match], tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_bins_of_rounded_data_hold_equally_many_whole_cells():
    bins = histogram(sample_from(random().normal(0, 3, 500).round(1), None, None, "numbers"), 80)
    cells = bins.edges * 10 + 0.5
    assert cells == pytest.approx(np.rint(cells))
    assert np.ptp(np.diff(cells)) < 1e-9


def test_zeros_do_not_keep_a_heavy_tail_off_the_log_axis():
    data = np.r_[np.zeros(500), random().lognormal(0, 2, 1000)]
    bins = histogram(sample_from(data, None, None, "numbers"), 80)
    assert bins.logarithmic
    assert bins.observed[0] == pytest.approx(1 / 3, abs=0.002)
