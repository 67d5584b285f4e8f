"""`otryad serve`: the GM's desk."""

from contextlib import suppress
from typing import Annotated

import typer

from otryad.cli.common import command, open_store
from otryad.text import translator

_ = translator(__name__)
app = typer.Typer()


@command(
    app, "serve", _("Open the GM's desk in the browser. Plain otryad does the same."), "serve --port 8000 --no-browser"
)
def serve(
    host: Annotated[str, typer.Option(help=_("The address to listen on."))] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=0, max=65_535, help=_("Without it: 8765, or any free port."))] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help=_("Only print the link."))] = False,
) -> None:
    import threading
    import webbrowser

    from otryad.store.database import home
    from otryad.web.app import create_app
    from otryad.web.server import listen, origin, server_for
    from otryad.web.settings import Settings, desk_key

    with listen(host, port) as listener, open_store() as store:
        settings = Settings(desk_key(home()), hosts=(host.lower(),))
        server = server_for(create_app(store, settings))
        link = f"{origin(host, listener)}/enter?key={settings.key}"
        print(_("The GM's desk is open. Keep this link to yourself:"), link, sep="\n")
        print(_("Leave this window open while you work; Ctrl+C closes the desk."), flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run(sockets=[listener])
