from numba.core import caching

from savl.compiled import compiled


def double(number):
    return 2 * number


def test_a_function_compiles_with_nowhere_to_cache_it(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)

    assert compiled(double)(2) == 4
