import pytest

from harness.user import User


@pytest.mark.parametrize("service", ["engine", "matchmaking", "rating", "gateway", "worker", "web"])
def test_a_server_refuses_to_start_with_a_placeholder_secret(tmp_path, service):
    placeholder = "change-me-before-going-live-0123456789"
    said = User("", tmp_path).refused("serve", service, status=2, CARDARENA_SECRET=placeholder)
    assert "CARDARENA_SECRET is missing or a placeholder" in said


def test_a_bad_setting_is_named(tmp_path):
    said = User("", tmp_path).refused("serve", "engine", status=2, CARDARENA_LEASE_SECONDS="soon")
    assert "CARDARENA_LEASE_SECONDS" in said
