import pytest

from hotctx.core.state.checkout import Checkout
from hotctx.sync.remote import repository_of


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("git@example.com:Acme/API.git", "example.com/acme/api"),
        ("ssh://git@example.com:2222/acme/api.git", "example.com/acme/api"),
        ("https://me:p@ss/word@example.com/acme/api/", "example.com/acme/api"),
        ("https://example.com/other/api", "example.com/other/api"),
        ("file:///srv/git/api.git", "/srv/git/api"),
        ("/srv/git/api/.git", "/srv/git/api"),
    ],
)
def test_spellings(user, url, expected):
    checkout = Checkout.containing(str(user.repo))
    assert repository_of(checkout) is None
    user.sh(f"git remote add origin {url}")
    assert repository_of(checkout) == expected
