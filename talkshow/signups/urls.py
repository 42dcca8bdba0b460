from django.urls import path

from talkshow.signups import views
from talkshow.signups.joining import join

_PAGE = "<int:pk>/signup"

urlpatterns = [
    path("join/<slug:token>/", join, name="join"),
    path(f"{_PAGE}/", views.SignupView.as_view(), name="episode-signup"),
    path(f"{_PAGE}/open/", views.OpenView.as_view(), name="episode-signup-open"),
    path(f"{_PAGE}/close/", views.CloseView.as_view(), name="episode-signup-close"),
    path(f"{_PAGE}/accept-all/", views.AcceptAllView.as_view(), name="episode-accept-all"),
    path(f"{_PAGE}/<int:answer>/accept/", views.AcceptView.as_view(), name="episode-accept"),
    path(
        f"{_PAGE}/<int:answer>/another-person/",
        views.AnotherPersonView.as_view(),
        name="episode-another-person",
    ),
    path(f"{_PAGE}/<int:answer>/decline/", views.DeclineView.as_view(), name="episode-decline"),
]
