from pursuit.protocols.messages import MAX_BATCH
from pursuit.world.sizing import LONGEST, Sizing


def sizes(deadlines_for, batches=7):
    sizing, found = Sizing(), []
    for _ in range(batches):
        found.append(sizing.size)
        sizing.succeeded(sizing.size, deadlines_for(sizing.size))
    return found


def test_a_quick_agent_soon_gets_the_largest_batch():
    assert sizes(lambda size: size * 1e-5, 5) == [1, 8, 64, 512, MAX_BATCH]


def test_an_agent_that_uses_its_deadline_gets_a_whole_one_for_every_match():
    assert max(sizes(lambda size: size * 0.99)) == LONGEST


def test_a_longer_list_is_given_only_to_an_agent_that_answers_it_with_time_to_spare():
    assert LONGEST < max(sizes(lambda size: size * 0.02)) <= LONGEST / 0.02 / 2


def test_matches_that_wait_side_by_side_are_not_held_back():
    assert sizes(lambda size: 0.9)[-1] == MAX_BATCH


def test_after_a_failure_batches_start_again_from_one_and_stay_smaller():
    sizing = Sizing()
    sizing.succeeded(64, 0.0)
    sizing.failed(512)
    assert sizing.size == 1

    sizing.succeeded(64, 0.0)
    assert sizing.size == 256
