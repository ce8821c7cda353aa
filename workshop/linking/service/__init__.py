"""OpenRefine's reconciliation protocol 0.2, with the matcher of `workshop link`."""
