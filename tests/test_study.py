"""A whole study in Chromium, on a real server and worker: a lead goes from files to the report alone."""

import json
import re
from collections import Counter

from playwright.sync_api import expect

from tests.servers import PASSWORD

MARKUP = "<div> <script>window.injected = true</script> </form>"
SOURCE = ["The train leaves at nine.", f"Keep {MARKUP} as it is.", "We are late.", "It rains today."]
TEXTS = {
    "reference": ["Der Zug fährt um neun ab.", f"Lass {MARKUP} so.", "Wir sind zu spät.", "Heute regnet es."],
    "Kestrel": [
        "Der Zug fährt um neun.",
        f"Lass {MARKUP} stehen.",
        "Wir sind spät dran.",
        "Es regnet heute.",
    ],
    "Osprey": ["Der Zug verlässt neun.", f"Halte {MARKUP} wie es.", "Wir sind späte.", "Es Regen heute."],
}
# What each of two evaluators thinks of each segment.
OPINIONS = [["Kestrel", "Kestrel", "tied", "Osprey"], ["Kestrel", "Kestrel", "tied", "Kestrel"]]


def log_in_as_new_lead(site, page, name):
    page.goto(re.search(r"http\S+", site.run("create_account", name))[0])
    page.fill("[name=new_password1]", PASSWORD)
    page.fill("[name=new_password2]", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(site.url + "/")


def upload(page, folder):
    files = {folder / f"{name}.txt": lines for name, lines in {"source": SOURCE, **TEXTS}.items()}
    for path, lines in files.items():
        path.write_text("\n".join(lines) + "\n")
    page.get_by_role("link", name="Upload a test set").click()
    page.wait_for_load_state()  # for the script that sends them
    page.set_input_files("#files", list(files))
    page.fill("[name=name]", "timetable")
    page.fill("[name=languages]", "en-de")
    page.get_by_role("button", name="Import", exact=True).first.click()


def judge(page, link, opinions):
    """Presses the key for each opinion. Returns all that the site sent to this browser."""
    responses = []
    page.on("response", lambda response: responses.append(response))
    page.goto(link)
    page.keyboard.press("Enter")
    for done in range(len(SOURCE)):
        expect(page.locator("#counter")).to_have_text(f"{done} of 4")
        segment = SOURCE.index(page.locator("#source").inner_text())
        left, right = (page.locator(side).inner_text() for side in ("#left", "#right"))
        assert {left, right} == {TEXTS["Kestrel"][segment], TEXTS["Osprey"][segment]}
        winner = opinions[segment]
        page.keyboard.press("2" if winner == "tied" else "1" if left == TEXTS[winner][segment] else "3")
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert page.evaluate("window.injected") is None
    return [f"{response.url} {response.all_headers()} {response.text()}" for response in responses]


def test_a_lead_gets_a_private_report_of_the_keys_that_blind_evaluators_pressed(
    site, page, new_page, tmp_path
):
    log_in_as_new_lead(site, page, "lena")
    visited = set()
    page.on("framenavigated", lambda frame: visited.add(frame.url))
    upload(page, tmp_path)
    page.get_by_role("link", name="Start a campaign").click()
    page.get_by_label("Name").fill("Kestrel against Osprey")
    page.get_by_role("button", name="Create the campaign").click()
    expect(page.get_by_role("button", name="Copy link")).to_have_count(2)
    links = [
        button.get_attribute("data-copy") for button in page.get_by_role("button", name="Copy link").all()
    ]

    received = [judge(new_page(), link, opinions) for link, opinions in zip(links, OPINIONS, strict=True)]

    report = json.loads(site.run("report", "Kestrel against Osprey", "--format", "json"))
    scores = [f"{system['bleu']:.2f}" for system in report["scores"]["full"].values()]
    secrets = ["kestrel", "osprey", "bleu", "system1", *scores]
    assert not [secret for secret in secrets if secret in str(received).lower()]
    [pair] = report["pairs"]
    pressed = Counter(opinion for opinions in OPINIONS for opinion in opinions)
    assert (pair["system1"], pair["system2"]) == ("Kestrel", "Osprey")
    assert pair["all"] == {
        "system1": pressed["Kestrel"],
        "tied": pressed["tied"],
        "system2": pressed["Osprey"],
    }
    assert pair["agreement"] == {"system1": 2, "tied": 1, "system2": 0}

    page.get_by_role("link", name="Read the report").click()
    page.get_by_role("link", name="Systems", exact=True).click()
    # Agreement, then All. A count of 0 has no sentences, so it is no link.
    counts = page.locator(".table-verdicts tbody tr a")
    expect(counts).to_have_text(["2", "1", "5", "2", "1"], timeout=60_000)

    other = new_page()
    log_in_as_new_lead(site, other, "omar")
    expect(other.get_by_text("No test set yet")).to_be_visible()
    expect(other.get_by_text("No campaign yet")).to_be_visible()
    private = [url for url in visited if re.search(r"/(test-sets|campaigns|uploads)/\d", url)]
    assert len(private) >= 5
    assert {other.request.get(url).status for url in private} == {404}
    upload(other, tmp_path)  # Not even its name is taken.
    expect(other.get_by_role("heading", name="timetable")).to_be_visible()
    assert "Kestrel against Osprey" not in other.content()
