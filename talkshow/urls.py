from django.urls import path

from config.web.routes import _unless, job_routes, result_routes
from config.web.views.rows import _RemoveRowView
from talkshow import moving, views
from talkshow.models import Episode

app_name = "talkshow"
urlpatterns = [
    *job_routes(views.EpisodeListView, views.EpisodeImportView),
    *result_routes(views.EpisodeView),
    *result_routes(views.BatchView, "batch/"),
    path("<int:pk>/sheet/", views.HostSheetView.as_view(), name="episode-sheet"),
    path("<int:pk>/reschedule/", views.RescheduleView.as_view(), name="episode-reschedule"),
    path("<int:pk>/withdraw/<int:guest>/", views.WithdrawView.as_view(), name="episode-withdraw"),
    path("<int:pk>/guests/", views._GuestView.as_view(action="add_row"), name="episode-add"),
    path(
        "<int:pk>/guests/<int:guest>/",
        _unless("remove", views._GuestView.as_view(), _RemoveRowView.as_view(model=Episode)),
        name="episode-edit",
    ),
    path("<int:pk>/guests/<int:guest>/move/", moving._MoveView.as_view(), name="episode-move"),
    path("<int:pk>/batch/", moving._BatchView.as_view(), name="episode-batch"),
]
