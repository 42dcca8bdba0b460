from django.urls import path

from config.web.routes import _unless, job_routes, result_routes
from inventory import views

app_name = "inventory"
urlpatterns = [
    *job_routes(views.InventoryListView, views.InventoryImportView),
    *result_routes(views.InventoryView),
    path("<int:pk>/pokemon/", views.PokemonView.as_view(action="add_row"), name="inventory-add"),
    path(
        "<int:pk>/pokemon/<int:pokemon>/",
        _unless("remove", views.PokemonView.as_view(), views._RemovePokemonView.as_view()),
        name="inventory-edit",
    ),
    path(
        "<int:pk>/heal/",
        _unless("pokemon", views.HealView.as_view(), views._HealOneView.as_view()),
        name="inventory-heal",
    ),
]
