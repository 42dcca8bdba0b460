from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path

from config.accounts import views
from config.accounts.invitations import InviteView, ResetView, RevokeInvitationView
from config.accounts.tokens import TokensView, revoke_token

urlpatterns = [
    path("login/", views.SignInView.as_view(), name="login"),
    path("logout/", login_not_required(auth.LogoutView.as_view()), name="logout"),
    path("password/", views.PasswordView.as_view(), name="password_change"),
    path("tokens/", TokensView.as_view(), name="tokens"),
    path("tokens/<int:access_token>/revoke/", revoke_token, name="token-revoke"),
    path("invite/", InviteView.as_view(), name="invite"),
    path("invite/reset/", ResetView.as_view(), name="invite-reset"),
    path("invite/<int:invitation>/revoke/", RevokeInvitationView.as_view(), name="invite-revoke"),
    path("join/<slug:token>/", views.JoinView.as_view(), name="join"),
    path("welcome/<slug:token>/", views.WelcomeView.as_view(), name="welcome"),
]
