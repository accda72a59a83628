"""The page where people manage their tokens."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from .models import Token


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None, instance=Token(user_id=request.user.pk)), None
    if form.is_valid():
        form, secret = TokenForm(), form.instance.issue()
    mine = Token.objects.filter(user=request.user.pk).order_by("-pk")
    context = {"form": form, "secret": secret, "tokens": mine, "site_url": settings.SITE_URL}
    return render(request, "api/tokens.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk, user=request.user)
    token.delete()
    messages.success(request, f"The token “{token.name}” no longer works.")
    return redirect("api_tokens")
