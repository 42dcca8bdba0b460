from django.urls import path

from campus import views
from config.web.routes import job_routes, result_routes

app_name = "campus"
urlpatterns = [
    *job_routes(views.NotebookListView, views.NotebookImportView),
    *result_routes(views.NotebookView),
    path("<int:pk>/compare/", views.CompareView.as_view(), name="notebook-compare"),
    path("<int:pk>/place/", views.PlaceView.as_view(), name="notebook-place"),
    path("<int:pk>/files/<int:file>/", views.FileView.as_view(), name="notebook-file"),
]
