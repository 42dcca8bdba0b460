from django.urls import path

from config.web.routes import job_routes, result_routes
from talkshow import views

app_name = "talkshow"
urlpatterns = [
    *job_routes(views.EpisodeListView, views.EpisodeImportView),
    *result_routes(views.EpisodeView),
    *result_routes(views.BatchView, "batch/"),
    path("<int:pk>/sheet/", views.HostSheetView.as_view(), name="episode-sheet"),
    path("<int:pk>/reschedule/", views.RescheduleView.as_view(), name="episode-reschedule"),
    path("<int:pk>/withdraw/<int:guest>/", views.WithdrawView.as_view(), name="episode-withdraw"),
]
