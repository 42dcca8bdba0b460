"""The routes that every job, and every kind of result, has."""

from collections.abc import Callable
from typing import TypeVar

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponseBase
from django.urls import URLPattern, path

from config.web.models import Result
from config.web.views.history import HistoryView, UndoView
from config.web.views.manage import DismissView, RemoveView, RenameView, RevokeView, ShareView
from config.web.views.results import ResultView
from config.web.views.scripts import ListJsonView
from config.web.views.trash import DeleteForGoodView, RestoreView

_Result = TypeVar("_Result", bound=Result)
_View = Callable[..., HttpResponseBase]


def result_routes(
    view: type[ResultView[_Result]],
    prefix: str = "",
    sharing: type[ShareView] = ShareView,
    shared_view: type[ResultView[_Result]] | None = None,
) -> list[URLPattern]:
    model = view.model
    name = model._meta.model_name
    one = f"{prefix}<int:pk>"
    link = f"{prefix}shared/<slug:slug>"

    listed = for_scripts(ListJsonView.as_view(model=model))
    shared = login_not_required((shared_view or view).as_view(shared=True))
    delete_for_good = DeleteForGoodView.as_view(model=model)

    return [
        path(f"{prefix}list.json", listed, name=f"{name}-json"),
        path(f"{one}/", view.as_view(), name=name),
        path(f"{one}/export.<str:format>", for_scripts(view.as_view()), name=f"{name}-export"),
        path(f"{one}/rename/", RenameView.as_view(model=model), name=f"{name}-rename"),
        path(f"{one}/delete/", RemoveView.as_view(model=model), name=f"{name}-delete"),
        path(f"{one}/delete-for-good/", delete_for_good, name=f"{name}-delete-for-good"),
        path(f"{one}/restore/", RestoreView.as_view(model=model), name=f"{name}-restore"),
        path(f"{one}/history/", HistoryView.as_view(model=model), name=f"{name}-history"),
        path(f"{one}/undo/", UndoView.as_view(model=model), name=f"{name}-undo"),
        path(f"{one}/dismiss/", DismissView.as_view(model=model), name=f"{name}-dismiss"),
        path(f"{one}/share/", sharing.as_view(model=model), name=f"{name}-share"),
        path(f"{one}/revoke/", RevokeView.as_view(model=model), name=f"{name}-revoke"),
        path(f"{link}/", shared, name=f"{name}-shared"),
        path(f"{link}/export.<str:format>", shared, name=f"{name}-shared-export"),
    ]


def for_scripts(view: _View) -> _View:
    """Mark a view as one that takes an access token."""
    view.takes_tokens = True  # type: ignore[attr-defined]
    return view
