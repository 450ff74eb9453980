def annotate(page, manifest, last):
    pass
