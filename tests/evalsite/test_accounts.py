import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from assessments.errors import InputError
from evalsite.accounts.links import first_admin_link
from evalsite.api.models import Token
from tests.factories import accessibility_violations
from tests.servers import PASSWORD

pytestmark = pytest.mark.django_db


def create_first_admin(link, name, password=PASSWORD):
    return Client().post(link, {"username": name, "password1": password, "password2": password})


def set_password(link, password=PASSWORD):
    client = Client()
    form = client.get(link)
    if form.status_code == 302:
        client.post(form.url, {"new_password1": password, "new_password2": password})
    return client


def log_in(name, password, address="192.0.2.1"):
    return Client().post("/login/", {"username": name, "password": password}, REMOTE_ADDR=address).status_code


def test_the_login_form_is_never_swapped_into_another_page(client):
    response = client.get("/", headers={"HX-Request": "true"}, follow=True)
    assert (response.headers.get("HX-Refresh"), response.content) == ("true", b"")


def test_the_first_admin_link_works_once():
    link = first_admin_link()
    assert create_first_admin(link, "first").status_code == 302
    assert create_first_admin(link, "second").status_code == 404
    assert list(User.objects.values_list("username", "is_staff")) == [("first", True)]
    User.objects.update(is_active=False)
    assert create_first_admin(link, "third").status_code == 404


def test_a_wrong_link_or_a_weak_password_creates_no_admin():
    assert create_first_admin(f"/setup/{'0' * 32}/", "first").status_code == 404
    assert "too common" in create_first_admin(first_admin_link(), "first", "password").text
    assert not User.objects.exists()


def test_an_added_lead_chooses_a_password_by_a_link_that_works_once(admin_client):
    link = admin_client.post("/accounts/", {"username": "new"}).context["password_link"]
    assert log_in("new", "") == 200
    user = get_user(set_password(link))
    assert (user.username, user.is_staff) == ("new", False)
    assert get_user(set_password(link, "quite another one")).is_anonymous
    assert log_in("new", PASSWORD) == 302


def test_a_reset_ends_the_old_password_with_its_sessions_and_tokens(admin_client):
    session = set_password(call_command("create_account", "new"))
    account = get_user(session)
    bearer = {"Authorization": f"Bearer {Token(user=account).issue()}"}
    assert Client().get("/api/v1/me/", headers=bearer).status_code == 200
    link = admin_client.post(f"/accounts/{account.pk}/", {"action": "reset_password"}).context[
        "password_link"
    ]
    assert get_user(session).is_anonymous
    assert Client().get("/api/v1/me/", headers=bearer).status_code == 401
    assert log_in("new", PASSWORD) == 200
    assert get_user(set_password(link, "quite another one")) == account


def test_a_locked_out_admin_gets_back_in_by_command(admin_user):
    assert get_user(set_password(call_command("reset_password", "admin"))) == admin_user
    with pytest.raises(InputError, match="There are: admin"):
        call_command("reset_password", "amdin")
    with pytest.raises(InputError, match="already exists"):
        call_command("create_account", "admin")


def test_roles_change_at_once_and_a_disabled_account_is_logged_out(admin_client, lead_client, lead):
    for action, status in [("make_admin", 200), ("make_lead", 403), ("disable", 302), ("enable", 403)]:
        admin_client.post(f"/accounts/{lead.pk}/", {"action": action})
        assert lead_client.get("/accounts/").status_code == status


def test_an_admin_cannot_lock_themselves_out(admin_client, admin_user):
    for action in ("make_lead", "disable", "reset_password"):
        assert admin_client.post(f"/accounts/{admin_user.pk}/", {"action": action}).status_code == 403
    assert admin_client.get("/accounts/").status_code == 200


def test_guessing_locks_one_name_at_one_address_only():
    for name in ("guessed", "neighbour"):
        User.objects.create_user(name, password=PASSWORD)
    assert [log_in("guessed", "wrong") for _ in range(11)] == [200] * 10 + [429]
    assert log_in("guessed", PASSWORD) == 429
    assert log_in("neighbour", PASSWORD) == 302
    assert log_in("guessed", PASSWORD, address="192.0.2.2") == 302


def test_a_classroom_logs_in_from_one_address_but_trying_many_names_is_stopped():
    User.objects.create_user("shared", password=PASSWORD)
    assert {log_in("shared", PASSWORD) for _ in range(40)} == {302}
    assert [log_in(f"name{n}", "wrong") for n in range(301)] == [200] * 300 + [429]


def test_accounts_in_a_browser(idle_site, page, new_page):
    site = idle_site.start_small()
    site.log_in(page)
    page.get_by_role("link", name="Accounts").click()
    assert accessibility_violations(page) == []
    page.get_by_label("Username").fill("new")
    page.get_by_role("button", name="Add account").click()
    link = page.get_by_label("Password link").input_value()

    lead = new_page()
    referers = set()
    lead.on("request", lambda request: referers.add(request.headers.get("referer")))
    lead.goto(link)
    assert accessibility_violations(lead) == []
    for field in lead.locator("[type=password]").all():
        field.fill(PASSWORD)
    lead.keyboard.press("Enter")
    lead.get_by_role("button", name="Log out").click()
    lead.wait_for_url("**/login/")
    assert accessibility_violations(lead) == []
    assert referers == {None, site.url + "/"}


def test_names_that_differ_only_in_case_are_one_name(admin_client):
    set_password(call_command("create_account", "Léna"))
    assert "Léna already exists" in admin_client.post("/accounts/", {"username": "LÉNA"}).text
    with pytest.raises(InputError, match="Léna already exists"):
        call_command("create_account", "léna")
    bearer = {"Authorization": f"Bearer {Token(user=get_user(admin_client)).issue()}"}
    refusal = Client().post("/api/v1/accounts/", {"username": "léna"}, "application/json", headers=bearer)
    assert (refusal.status_code, "already exists" in refusal.text) == (400, True)
    assert log_in("léna", PASSWORD) == 302

    User.objects.create_user("léna", password="from an older site")
    assert (log_in("léna", PASSWORD), log_in("léna", "from an older site")) == (200, 302)
    assert log_in("Léna", PASSWORD) == 302
