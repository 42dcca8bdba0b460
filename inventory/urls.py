from django.urls import path

from config.imports.urls import import_routes
from config.web.routes import result_routes
from config.web.views.rows import RemoveRowView
from inventory import views
from inventory.models import Inventory

_POKEMON = "<int:pk>/pokemon/<int:pokemon>"

app_name = "inventory"
urlpatterns = [
    path("", views.InventoryListView.as_view(), name="list"),
    *import_routes(Inventory),
    *result_routes(views.InventoryView),
    path("<int:pk>/heal/", views.HealView.as_view(), name="inventory-heal"),
    path("<int:pk>/pokemon/", views.PokemonView.as_view(action="add_row"), name="inventory-add"),
    path(f"{_POKEMON}/", views.PokemonView.as_view(), name="inventory-edit"),
    path(f"{_POKEMON}/heal/", views.HealOneView.as_view(), name="inventory-heal-one"),
    path(f"{_POKEMON}/faint/", views.FaintView.as_view(), name="inventory-faint"),
    path(f"{_POKEMON}/remove/", RemoveRowView.as_view(model=Inventory), name="inventory-remove"),
]
