import gzip
import re
from base64 import b64decode
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from pursuit import Move
from pursuit.recording.entries import End, Mishap
from pursuit.viewer import write_page
from support.recordings import believer, recorded

MARKUP = '</script><img src=x onerror="alert(1)"><!--'


@pytest.fixture(scope="module")
def herding(tmp_path_factory):
    return recorded(tmp_path_factory.mktemp("herding") / "match.rec", "bayes", steps=120)


@pytest.fixture
def show(page, tmp_path):
    def opened(recording, step=0):
        write_page(recording, tmp_path / "match.html")
        page.goto("about:blank")
        page.goto(f"{(tmp_path / 'match.html').as_uri()}#step={step}")
        expect(page.locator("#board")).to_be_visible()
        return page

    return opened


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def drawn_cells(page, grid):
    """Where the pieces really are on the screen: the predators by seat, then the prey."""
    board = page.locator("#board > rect").bounding_box()
    cells = []
    for piece in reversed(page.locator(".mover > :first-child").all()):
        box = piece.bounding_box()
        across = (box["x"] + box["width"] / 2 - board["x"]) / board["width"]
        down = (box["y"] + box["height"] / 2 - board["y"]) / board["height"]
        cells.append([int(across * grid.width), int((1 - down) * grid.height)])
    return cells


def test_the_page_shows_the_board_the_symbols_and_the_belief_beside_the_truth(show, herding):
    seat, setup = herding.header.seat, herding.header.setup
    clear = (herding.aired[:, seat - 1] >= 0) & (herding.aired == herding.said)[:, seat - 1]
    step = int(clear.argmax())
    page = show(herding, step)
    x, y = herding.before[step, 4]
    chance = herding.beliefs("role")[step, setup.roles[seat]]

    assert drawn_cells(page, herding.grid) == herding.before[step].tolist()
    speech = page.locator("#seats td.speech").nth(seat - 1)
    expect(speech).to_have_text(f"#{herding.aired[step, seat - 1]} prey at ({x}, {y})")
    side = ["right", "left", "above", "below"][setup.roles[seat]]
    expect(page.locator("[data-fact=Role] .true")).to_contain_text(side)
    shown = re.search(r"\d+", page.locator("[data-fact=Role] h3 b").inner_text())[0]
    assert int(shown) == pytest.approx(100 * chance, abs=1)
    expect(page.locator("[data-fact=Vocabulary] li")).to_have_count(49)


def test_keys_and_controls_move_through_the_match(show, herding):
    page = show(herding)
    step, first_capture = page.locator("#step"), int(herding.captured.argmax()) + 1

    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    page.get_by_label("Step forward").click()
    expect(step).to_have_text("3")
    press(page, "]")
    expect(step).to_have_text(str(first_capture))
    expect(page.locator("#status")).to_have_text("Captured")
    press(page, "End")
    expect(page.locator("#status")).to_contain_text(f"Final: {herding.score} capture")
    page.get_by_label("Timeline").click()
    assert 50 < int(step.inner_text()) < 70
    press(page, "Home", "Space")
    expect(step).not_to_have_text("0")
    page.get_by_label("Pause", exact=True).click()
    paused = step.inner_text()
    page.wait_for_timeout(500)
    expect(step).to_have_text(paused)
    press(page, "+", "+", "+", "+", "Space")
    expect(step).to_have_text("120", timeout=10_000)
    expect(page.get_by_label("Play", exact=True)).to_be_visible()


def test_a_predators_view_holds_only_what_it_was_told(show, herding):
    seat = herding.header.seat
    page = show(herding, int(herding.sees[:, seat].argmin()))
    prey, target = page.locator(".mover.prey rect"), page.locator("#board .target")
    assert (prey.count(), target.count()) == (1, 1)

    press(page, str(seat))
    assert (prey.count(), target.count(), page.locator("#facts .true").count()) == (0, 0, 0)
    assert page.locator("#board .guess").count() > 0
    assert "specialist" not in page.locator("main").inner_text()

    page.get_by_label(f"Seat {seat ^ 1}'s view").click()
    assert target.count() == 1
    press(page, "t")
    assert prey.count() == 1


def test_a_classic_match_on_an_oblong_grid_ends_with_its_capture(show, tmp_path):
    agent = believer(team={"greedy": 0.25, "destinations": 0.75})
    recording = recorded(
        tmp_path / "c.rec", agent, "classic", size="4x6", team="teammate-aware", steps=9
    )
    page = show(recording, 3)
    assert drawn_cells(page, recording.grid) == recording.before[3].tolist()
    expect(page.locator("[data-fact=Team] .true")).to_have_text("teammate-aware0%")

    recording = recorded(tmp_path / "c.rec", "greedy", "classic")
    show(recording, 10**6)
    expect(page.locator("#status")).to_have_text("Captured")
    assert drawn_cells(page, recording.grid) == recording.after[-1].tolist()


def test_a_belief_over_the_listed_protocols_alone_is_shown(show, tmp_path):
    recording = recorded(tmp_path / "p.rec", believer(protocol=[0.1] * 10), steps=2)
    page = show(recording)

    number = recording.header.setup.protocol + 1
    expect(page.locator("[data-fact=Protocol] .true")).to_have_text(f"number {number}10%")
    expect(page.locator("#lanes")).to_contain_text("Protocol")


def test_markup_in_names_beliefs_and_stderr_shows_as_text(show, tmp_path):
    class Rude(believer(team={MARKUP: 1.0}, prey=[1.0])):
        def act(self, seen):
            return MARKUP if seen.step == 1 else Move.STAY

    recording = recorded(tmp_path / "rude.rec", Rude, seed=MARKUP, label=MARKUP, steps=3)
    forfeit = Mishap(kind="exit", seat=0, step=3, detail="", forfeit=True, stderr=MARKUP)
    page = show(replace(recording, end=End(score=0, faults=[forfeit])))

    for place in "h1", "#subtitle", "#seats", "#facts", "#faults li:first-child", "#faults li + li":
        expect(page.locator(place)).to_contain_text(MARKUP)
    expect(page.locator("#mind-note")).to_contain_text("prey has 1 entries, not 49")
    assert page.locator("img").count() == 0
    page.get_by_role("button", name="Step 3").click()
    expect(page.locator("#status")).to_have_text("Forfeit: 0 captures")


@pytest.mark.parametrize("steps", [0, 7])
def test_a_recording_that_was_cut_off_says_so(show, herding, steps):
    page = show(replace(herding, turns=herding.turns[:steps], end=None))
    press(page, "End", "1", "Space", "End")

    expect(page.locator("#step")).to_have_text(str(steps))
    expect(page.locator("#status")).to_have_text("Recording cut off")


def test_the_page_fits_a_phone_and_follows_the_theme(show, herding):
    page = show(herding, 120)
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.get_by_label("Play", exact=True)).to_be_in_viewport()

    def brightness():
        return int(
            page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0]
        )

    assert brightness() > 200
    page.emulate_media(color_scheme="dark")
    assert brightness() < 50
    page.get_by_label("Switch between light and dark").click()
    assert brightness() > 200


@pytest.mark.parametrize("seed", [True, False])
def test_the_seed_can_be_left_out(tmp_path, seed):
    write_page(
        recorded(tmp_path / "m.rec", seed="dev-hush", steps=2), tmp_path / "m.html", seed=seed
    )
    text = (tmp_path / "m.html").read_text(encoding="utf-8")
    data = gzip.decompress(b64decode(re.search(r'application/gzip">(.*?)<', text)[1])).decode()

    assert ("dev-hush" in text + data) == seed
