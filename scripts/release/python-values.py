class _Values(list):
    """The list in a property `values`. That property hides the method of the dict that holds it, so a call stands in for that."""

    def __init__(self, holder):
        super().__init__(pulumi.get(holder, "values"))
        self._holder = holder

    def __call__(self):
        return dict.values(self._holder)

    def __reduce__(self):
        return list, (list(self),)
