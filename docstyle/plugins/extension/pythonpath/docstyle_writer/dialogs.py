"""The extension's windows. Sizes are in LibreOffice's dialog units."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import unohelper
from com.sun.star.awt import XActionListener

_OK, _CANCEL = 1, 2  # com.sun.star.awt.PushButtonType
_DEEPEST = 9


class _OnAction(unohelper.Base, XActionListener):
    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def actionPerformed(self, event: Any) -> None:
        self._action()

    def disposing(self, event: Any) -> None:
        pass


def _entry(line: dict[str, Any]) -> str:
    role = f"H{line['level']}" if line["level"] else "Title"
    remark = "  (already styled)" if 0 < line["level"] == line["styledLevel"] else "  (doubtful)" * line["doubtful"]
    words = f"{line['number']} {line['text']}".strip()[:90]
    return f"{'☑' if line['ticked'] else '☐'}  {'      ' * (line['level'] - 1)}{role}  {words}{remark}"


class Screen:
    def __init__(self, context: Any, document: Any) -> None:
        self._context, self._window = context, document.CurrentController.Frame.ContainerWindow

    def _service(self, name: str) -> Any:
        return self._context.ServiceManager.createInstanceWithContext(f"com.sun.star.{name}", self._context)

    def _dialog(self, title: str, controls: dict[str, tuple[str, tuple[int, int, int, int], dict[str, Any]]]) -> Any:
        model, dialog = self._service("awt.UnoControlDialogModel"), self._service("awt.UnoControlDialog")
        model.Title, model.Width, model.Height = title, 330, 220
        for order, (name, (kind, box, settings)) in enumerate(controls.items()):
            control = model.createInstance(f"com.sun.star.awt.UnoControl{kind}Model")
            control.PositionX, control.PositionY, control.Width, control.Height = box
            for key, value in {"TabIndex": order, **settings}.items():
                setattr(control, key, value)
            model.insertByName(name, control)
        dialog.setModel(model)
        dialog.createPeer(self._window.Toolkit, self._window)
        return dialog

    def tell(self, message: str) -> None:
        self._window.Toolkit.createMessageBox(self._window, "infobox", _OK, "docstyle", message).execute()

    def choose_file(self, title: str) -> str | None:
        picker = self._service("ui.dialogs.FilePicker")
        picker.setTitle(title)
        return str(picker.SelectedFiles[0]) if picker.execute() else None

    def show_text(self, title: str, text: str) -> None:
        controls = {
            "text": ("Edit", (6, 6, 318, 188), {"MultiLine": True, "ReadOnly": True, "VScroll": True, "Text": text}),
            "close": ("Button", (254, 200, 70, 14), {"Label": "Close", "PushButtonType": _OK, "DefaultButton": True}),
        }
        dialog = self._dialog(title, controls)
        dialog.execute()
        dialog.dispose()

    def review(self, found: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The lines that the user left ticked, at the levels chosen. Near misses start unticked."""
        lines, above = [], 1
        for line in found:
            above = line["level"] if line["level"] > 0 else above
            lines.append(
                {**line, "ticked": line["level"] >= 0, "level": line["level"] if line["level"] >= 0 else above}
            )
        hint = "Ticked lines get a heading style and keep their look. Unticked lines stay as they are."
        controls = {
            "hint": ("FixedText", (6, 6, 318, 10), {"Label": hint}),
            "list": ("ListBox", (6, 18, 242, 196), {"MultiSelection": True}),
            "tick": ("Button", (254, 18, 70, 14), {"Label": "~Tick or untick"}),
            "promote": ("Button", (254, 36, 70, 14), {"Label": "~Promote"}),
            "demote": ("Button", (254, 54, 70, 14), {"Label": "~Demote"}),
            "apply": (
                "Button",
                (254, 182, 70, 14),
                {"Label": "~Apply styles", "PushButtonType": _OK, "DefaultButton": True},
            ),
            "cancel": ("Button", (254, 200, 70, 14), {"Label": "Cancel", "PushButtonType": _CANCEL}),
        }
        dialog = self._dialog("Headings found by docstyle", controls)
        listing = dialog.getControl("list")
        listing.addItems(tuple(map(_entry, lines)), 0)
        listing.selectItemPos(0, True)

        def change(step: int) -> None:
            selected = listing.SelectedItemsPos
            for index in selected:
                line = lines[index]
                line["ticked"] = bool(step) or not line["ticked"]
                line["level"] = min(max(line["level"] + step, 1), _DEEPEST) if step else line["level"]
                listing.Model.setItemText(index, _entry(line))
            listing.selectItemsPos(selected, True)

        for name, step in {"list": 0, "tick": 0, "promote": -1, "demote": 1}.items():
            dialog.getControl(name).addActionListener(_OnAction(lambda step=step: change(step)))  # type: ignore[misc]
        listing.setFocus()
        accepted = dialog.execute()
        dialog.dispose()
        return [line for line in lines if line["ticked"] and accepted]
