import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from evalsite.api.models import Token


class Caller:
    """A script with a personal token. Each call checks the status and returns the JSON."""

    def __init__(self, user):
        self.user, self.token = user, Token(user=user, name="tests").issue()
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})

    def __call__(self, method, path, json=None, *, form=None, status=None):
        url = path if path.startswith("http") else f"/api/v1/{path}"
        if form is None:
            response = getattr(self.client, method.lower())(url, json or "", content_type="application/json")
        else:
            response = self.client.post(url, form)
        assert response.status_code == status if status else response.status_code < 300, response.content
        if response.get("Content-Type") == "application/json":
            return response.json()
        return response.getvalue()

    def refused(self, status, *args, **options):
        return self(*args, status=status, **options)["error"]

    def every(self, path):
        rows = []
        while path:
            page = self("GET", path)
            rows, path = rows + page["results"], page["next"]
        return rows


def text_file(name, *lines):
    return SimpleUploadedFile(name, "".join(f"{line}\n" for line in lines).encode())


@pytest.fixture
def api(lead):
    return Caller(lead)


@pytest.fixture
def admin_api(django_user_model):
    return Caller(django_user_model.objects.create_user("admin", is_staff=True))


@pytest.fixture
def other_api(django_user_model):
    return Caller(django_user_model.objects.create_user("other"))
