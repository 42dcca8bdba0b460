from django.contrib.auth import views as auth
from django.urls import path

from config.web.views import accounts, home

urlpatterns = [
    path("", home.HomeView.as_view(), name="home"),
    path("accounts/login/", auth.LoginView.as_view(), name="login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
    path("accounts/password/", accounts.PasswordView.as_view(), name="password_change"),
    path("accounts/welcome/<slug:token>/", accounts.WelcomeView.as_view(), name="welcome"),
]
