from django.urls import path

from config.web.routes import _unless, job_routes, result_routes
from config.web.views.rows import _RemoveRowView
from inventory import views
from inventory.models import Inventory

app_name = "inventory"
_heal = _unless("pokemon", views.HealView.as_view(), views._HealOneView.as_view())
urlpatterns = [
    *job_routes(views.InventoryListView, views.InventoryImportView),
    *result_routes(views.InventoryView),
    path("<int:pk>/pokemon/", views.PokemonView.as_view(action="add_row"), name="inventory-add"),
    path(
        "<int:pk>/pokemon/<int:pokemon>/",
        _unless("remove", views.PokemonView.as_view(), _RemoveRowView.as_view(model=Inventory)),
        name="inventory-edit",
    ),
    path(
        "<int:pk>/heal/",
        _unless("faint", _heal, views._FaintView.as_view()),
        name="inventory-heal",
    ),
]
