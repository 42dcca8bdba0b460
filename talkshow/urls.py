from django.urls import path

from config.imports.urls import import_routes
from config.web.routes import result_routes
from config.web.views.rows import RemoveRowView
from talkshow import views
from talkshow.models import Episode
from talkshow.signups import urls as signups

_bring_back = views.BringBackView.as_view()
_GUEST = "<int:pk>/guests/<int:guest>"

app_name = "talkshow"
urlpatterns = [
    path("", views.EpisodeListView.as_view(), name="list"),
    *import_routes(Episode),
    *result_routes(views.EpisodeView),
    *result_routes(views.BatchView, "batch/"),
    path("<int:pk>/sheet/", views.HostSheetView.as_view(), name="episode-sheet"),
    path("<int:pk>/details/", views.DetailsView.as_view(), name="episode-details"),
    path("<int:pk>/guests/", views.GuestView.as_view(action="add_row"), name="episode-add"),
    path(f"{_GUEST}/", views.GuestView.as_view(), name="episode-edit"),
    path(f"{_GUEST}/remove/", RemoveRowView.as_view(model=Episode), name="episode-remove"),
    path(f"{_GUEST}/move/", views.MoveGuestView.as_view(), name="episode-move"),
    path(f"{_GUEST}/book/", views.BookAgainView.as_view(), name="episode-book"),
    path("<int:pk>/withdraw/<int:guest>/", views.WithdrawView.as_view(), name="episode-withdraw"),
    path("<int:pk>/bring-back/<int:guest>/", _bring_back, name="episode-bring-back"),
    *signups.urlpatterns,
]
