"""Where `show_sheet` finds `cell_at`."""

from workshop.tables import cell_at

__all__ = ["cell_at"]
