"""The service behind Writer's docstyle menu. It runs in LibreOffice's own Python, which may be as old as 3.8."""

from __future__ import annotations

from typing import Any

import unohelper
from com.sun.star.task import XJobExecutor
from docstyle_writer import command, dialogs, paragraphs, styling


class Job(unohelper.Base, XJobExecutor):
    def __init__(self, context: Any) -> None:
        self._context = context

    def trigger(self, action: str) -> None:
        """`review` and `compare` are the menu's. `apply`, for macros, styles the headings without asking."""
        desktop = self._context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", self._context)
        document = desktop.CurrentComponent
        screen = dialogs.Screen(self._context, document)
        try:
            if action != "compare":
                self._restyle(document, screen, ask=action == "review")
            elif other := screen.choose_file("Choose the earlier version"):
                screen.show_text("Changes by section", command.compare(desktop, document, other))
        except command.Failure as failure:
            screen.tell(str(failure))

    def _restyle(self, document: Any, screen: dialogs.Screen, ask: bool) -> None:
        if document.isReadonly():
            raise command.Failure("This document is read-only. Switch to edit mode first.")
        flow, frames = list(paragraphs.flow(document.Text)), list(paragraphs.in_frames(document))
        lines = command.headings(document, paragraphs.texts(flow), paragraphs.texts(frames))
        if not lines:
            raise command.Failure("No headings were found in this document.")
        chosen = screen.review(lines) if ask else [line for line in lines if line["level"] >= 0]
        if left := styling.apply(document, flow + frames, chosen):
            screen.tell("These were left as they are, since they could not be styled safely:\n" + "\n".join(left[:20]))


g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(Job, "org.docstyle.Job", ("com.sun.star.task.Job",))
