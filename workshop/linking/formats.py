"""Where `show_sheet` finds its reader."""

from workshop.linking.columns.finding import read_names_table as read_table

__all__ = ["read_table"]
