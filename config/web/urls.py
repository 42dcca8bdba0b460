from django.urls import path

from config.web.views.home import HomeView

urlpatterns = [
    path("", HomeView.as_view(), name="home"),
]
