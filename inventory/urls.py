from django.urls import path

from config.web.routes import job_routes, result_routes
from inventory import views

app_name = "inventory"
urlpatterns = [
    *job_routes(views.InventoryListView, views.InventoryImportView),
    *result_routes(views.InventoryView),
    path("<int:pk>/pokemon/", views.PokemonView.as_view(), name="inventory-add"),
    path("<int:pk>/pokemon/<int:pokemon>/", views.PokemonView.as_view(), name="inventory-edit"),
    path("<int:pk>/heal/", views.HealView.as_view(), name="inventory-heal"),
]
