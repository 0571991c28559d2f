import pytest

from pursuit.broker.broker import check_bind
from pursuit.broker.keys import Admission, load_admission, load_credentials, write_keys
from pursuit.broker.switchboard import WORLD
from pursuit.protocols.errors import PursuitError


@pytest.fixture
def keys(tmp_path):
    write_keys(tmp_path)
    return tmp_path


def test_keys_are_private_and_a_players_files_hold_no_one_elses_secret(keys):
    admission = load_admission(key=keys / "broker.key")
    own = (keys / "player1.key").read_text() + (keys / "player1.token").read_text()

    assert {file.stat().st_mode & 0o777 for file in keys.iterdir()} == {0o600}
    assert [place for place, token in admission.tokens.items() if token in own] == [1]
    assert admission.secret_key not in own
    assert load_admission(tokens=keys).tokens == admission.tokens


def test_keys_are_replaced_only_when_asked(keys):
    before = load_admission(keys)
    with pytest.raises(PursuitError, match="--force"):
        write_keys(keys)
    assert load_admission(keys) == before

    write_keys(keys, force=True)
    assert load_admission(keys) != before


def test_secrets_can_come_from_the_environment(keys, monkeypatch):
    monkeypatch.setenv("PURSUIT_TOKEN_WORLD", "w" * 16)
    monkeypatch.setenv("PURSUIT_TOKEN_2", "p" * 16)
    monkeypatch.setenv("PURSUIT_TOKEN_FILE", str(keys / "player2.token"))

    assert load_admission().tokens == {WORLD: "w" * 16, 2: "p" * 16}
    assert load_credentials().token == load_admission(keys).tokens[2]


def test_the_wrong_file_is_named(keys):
    with pytest.raises(PursuitError, match=r"broker\.key is not a player's or the world's key"):
        load_credentials(key=keys / "broker.key")
    with pytest.raises(PursuitError, match=r"player0\.key is not the broker's key"):
        load_admission(key=keys / "player0.key")
    with pytest.raises(PursuitError, match=r"cannot read .*absent"):
        load_credentials(keys / "absent")


@pytest.mark.parametrize("tokens", [{0: "short"}, {0: "t" * 16, 1: "t" * 16}])
def test_weak_or_shared_tokens_are_refused(tokens):
    with pytest.raises(PursuitError, match="token"):
        Admission(tokens)


@pytest.mark.parametrize("host", ["0.0.0.0", "*", "eth0", "[::]", "127.0.0.1.example"])
def test_only_keys_or_a_private_network_allow_an_address_beyond_loopback(keys, host):
    bind, plain = f"tcp://{host}:5555", load_admission(keys)
    with pytest.raises(PursuitError, match="needs encryption"):
        check_bind(bind, plain, private_network=False)

    check_bind(bind, plain, private_network=True)
    check_bind(bind, load_admission(key=keys / "broker.key"), private_network=False)
