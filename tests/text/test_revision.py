import pytest

from hotctx.text.reversal import reverses


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The dev server listens on port 8080", "The dev server listens on port 9090"),
        ("The dev server listens on port 8080", "The dev server now listens on port 9090."),
        ("Staging is on 5433", "staging is on 5434"),
        ("Staging is on 5433", "Staging is on 5434, not 5433"),
        ("The queue is called jobs", "The queue is called tasks, not jobs"),
        ("Staging is on 5433", "Staging has moved to 5434"),
        ("Staging moved to 5434", "Staging is on port 5435"),
        ("Staging is on 5434, not 5433", "Staging is on 5435"),
        ("Sessions expire after 30 minutes", "Sessions expire after two hours"),
        ("Deploys happen on Tuesdays", "Deploys happen on Thursdays"),
        ("The cache is enabled in production", "The cache is disabled in production"),
        ("The database is MySQL", "The database is Postgres"),
        ("The docs live at https://old.example.com", "The docs live at https://docs.example.com"),
        ("The test database is on port 5433", "The test database is on 5434"),
        ("The API allows 100 requests per minute", "The API allows 200 requests per minute"),
        ("The default branch is master", "The default branch is main"),
        ("MAX_RETRIES=3", "MAX_RETRIES=5"),
        ("Retry POST only with a key", "Never retry POST"),
        ("The release is on Monday", "The release is on Thursday"),
        ("The docs are available at https://old.example.com", "The docs are available at https://new.example.com"),
        ("The limit was raised to 100", "The limit was raised to 200"),
        ("Avoid functions over 50 lines", "Avoid functions over 80 lines"),
        ("We use Node 18", "We use Node 20"),
        ("Keep lines under 100 characters", "Keep lines under 120 characters"),
        ("Upload limit: 10 MB", "Upload limit: 2 GB"),
        ("测试库的端口是5433", "测试库的端口是5434"),
        ("POST is retried only with a key", "POST is never retried"),
        ("POST is never retried", "POST is retried only with a key"),
        ("The importer runs on CI", "The importer no longer runs on CI"),
        ("The API doesn't need a token", "The API needs a token"),
    ],
)
def test_only_a_value_or_the_sense_changed(old, new):
    assert reverses(new, old)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Staging listens on port 8080", "Production listens on port 9090"),
        ("Staging is on 5433", "Production is on 5434, not 5433"),
        ("Staging is on 5434, not 5433", "Staging moved to 5434"),
        ("Staging has 3", "Staging moved to 5434"),
        ("The firewall opens port 80", "The firewall opens port 443"),
        ("Alice is on call on Monday", "Alice is on call on Thursday"),
        ("Bob is away in July", "Bob is away in August"),
        ("Bob is on leave on 3 May", "Bob is on leave on 9 May"),
        ("Carol is off on 2026-03-04", "Carol is off on 2026-04-09"),
        ("The site was down on Monday", "The site was down on Thursday"),
        ("The bug was seen in version 1.2", "The bug was seen in version 1.4"),
        ("We had an outage in March", "We had an outage in June"),
        ("Avoid deploys on Friday", "Avoid deploys on Monday"),
        ("Avoid port 80", "Avoid port 8080"),
        ("Handle HTTP 404", "Handle HTTP 500"),
        ("Remove version 1.2", "Remove version 1.3"),
        ("Worker 1 sends mail", "Worker 2 sends mail"),
        ("Python 3.10 is supported", "Python 3.11 is supported"),
        ("We support Python 3.10", "We support Python 3.11"),
        ("The server listens on port 80", "The server also listens on port 443"),
        ("Never use port 80", "Never use port 8080"),
        ("The limit is 5 for tier 1", "The limit is 5 for tier 2"),
        ("Always follow rule 3", "Always follow rule 4"),
        ("Fact number 3", "Fact number 4"),
        ("The API is fast", "The API is public"),
        ("Ship bindings for C", "Ship bindings for C++"),
        ("POST is retried", "GET is never retried"),
        ("POST is retried with a key", "POST is not retried without a key"),
        ("The API is not public", "The API is public on staging"),
    ],
)
def test_both_may_hold(old, new):
    assert not reverses(new, old)
