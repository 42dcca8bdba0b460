from django.contrib.auth import views as auth
from django.urls import path

from config.accounts import views

urlpatterns = [
    path("login/", auth.LoginView.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("password/", views.PasswordView.as_view(), name="password_change"),
    path("welcome/<slug:token>/", views.WelcomeView.as_view(), name="welcome"),
]
