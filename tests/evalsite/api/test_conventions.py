import re

import pytest
from django.db import OperationalError

from assessments import access
from evalsite.api.models import Token
from tests.factories import accessibility_violations, log_in, make_test_set


def test_a_token_is_shown_once_stored_as_a_digest_and_can_be_revoked(lead_client, client):
    page = lead_client.post("/api/", {"name": "cluster"}).text
    secret = re.search(r'id="secret">(.+?)<', page)[1]
    bearer = {"Authorization": f"Bearer {secret}"}
    assert secret not in lead_client.get("/api/").text
    assert secret not in str(Token.objects.values().get())
    assert client.get("/api/v1/me/", headers=bearer).json()["username"] == "lead"
    assert Token.objects.get().last_used
    lead_client.post(f"/api/tokens/{Token.objects.get().pk}/revoke/")
    assert client.get("/api/v1/me/", headers=bearer).json()["error"]["code"] == "not_authenticated"


def test_nobody_revokes_anothers_token(api, other_api, lead_client):
    [theirs] = other_api.every("me/tokens/")
    api.refused(404, "DELETE", f"me/tokens/{theirs['id']}/")
    assert lead_client.post(f"/api/tokens/{theirs['id']}/revoke/").status_code == 404
    other_api("DELETE", f"me/tokens/{theirs['id']}/")
    other_api.refused(401, "GET", "me/")


def test_a_login_cookie_does_not_open_the_api(lead_client):
    response = lead_client.get("/api/v1/me/")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_admins_manage_accounts_and_a_disabled_account_loses_its_tokens(api, admin_api):
    assert api.refused(403, "GET", "accounts/")["code"] == "permission_denied"
    invited = admin_api("POST", "accounts/", {"username": "mia", "is_admin": True})
    assert invited["account"]["is_admin"]
    assert api.client.get(invited["password_link"]).status_code == 302
    assert "username" in admin_api.refused(400, "POST", "accounts/", {"username": "mia"})["fields"]
    admin_api.refused(403, "PATCH", f"accounts/{admin_api.user.pk}/", {"is_admin": False})
    assert not admin_api("PATCH", f"accounts/{api.user.pk}/", {"is_active": False})["is_active"]
    api.refused(401, "GET", "me/")


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code", "fields"),
    [
        ("GET", "nothing/", None, 404, "not_found", []),
        ("POST", "campaigns", {}, 404, "not_found", []),
        ("GET", f"campaigns/{10**30}/", None, 404, "not_found", []),
        ("PUT", "campaigns/", {}, 405, "method_not_allowed", []),
        ("GET", "campaigns/?limit=0", None, 400, "invalid", ["limit"]),
        ("GET", "campaigns/?name=%00", None, 400, "invalid", ["name"]),
        ("GET", "campaigns/?page=2", None, 400, "invalid", ["page"]),
        ("POST", "campaigns/", "{", 400, "parse_error", []),
        ("POST", "campaigns/", "[" * 100_000, 400, "parse_error", []),
        ("POST", "campaigns/", "[1]", 400, "invalid", []),
        ("POST", "campaigns/", {"name": "x" * 3_000_000}, 413, "too_large", []),
        ("POST", "campaigns/", {"name": "a", "test_set": 1, "overlpa": 3}, 400, "invalid", ["overlpa"]),
        ("POST", "campaigns/", {"name": "a", "test_set": 1, "adaptive": "no"}, 400, "invalid", ["adaptive"]),
        ("POST", "campaigns/", {"name": "\ud800", "test_set": 1}, 400, "invalid", ["name"]),
        ("POST", "campaigns/import/", {"name": "a"}, 415, "unsupported_media_type", []),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_every_error_has_one_shape(api, method, path, body, status, code, fields):
    error = api.refused(status, method, path, body)
    assert (error["code"], list(error["fields"])) == (code, fields)
    assert error["message"]


@pytest.mark.parametrize(("failure", "status"), [(OperationalError, 503), (KeyError, 500)])
def test_a_fault_has_that_shape_too_and_gives_nothing_away(api, monkeypatch, failure, status):
    def fail(user):
        raise failure("secret")

    monkeypatch.setattr(access, "visible_test_sets", fail)
    assert "secret" not in api.refused(status, "GET", "test-sets/")["message"]


def test_pages_cover_a_list_once_in_a_fixed_number_of_queries(api, django_assert_max_num_queries):
    path = f"test-sets/{make_test_set(size=50, owner=api.user).pk}/segments/"
    segments = api.every(f"{path}?limit=7&system=beta")
    assert [segment["number"] for segment in segments] == list(range(1, 51))
    assert segments[-1]["systems"] == {"beta": "Das ist die Fassung 1 von Satz 50 in diesem Text ."}
    assert segments[-1]["references"] == {"ref": "Das ist Satz 50 in diesem Text ."}
    with django_assert_max_num_queries(5):
        assert api("GET", f"{path}?limit=50")["next"] is None


def test_the_reference_makes_a_call_under_the_strict_policy(new_page, live_server, lead):
    page = new_page(color_scheme="dark")
    problems, addresses = [], []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: addresses.append(request.url))
    log_in(page, live_server, lead)
    page.goto(f"{live_server.url}/api/")
    page.get_by_label("Name").fill("trial")
    page.get_by_role("button", name="Create token").click()
    secret = page.locator("#secret").inner_text()
    assert accessibility_violations(page) == []

    page.get_by_role("link", name="API reference").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    box = page.locator(".auth-container", has_text="personalToken")
    box.locator("input").fill(secret)
    box.get_by_text("Authorize").click()
    box.get_by_text("Close").click()
    page.get_by_text("See whose token this is.").click()
    assert accessibility_violations(page) == []
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    assert '"username": "lead"' in page.locator(".live-responses-table").inner_text()
    assert problems == []
    assert all(address.startswith((live_server.url, "data:")) for address in addresses)
