import numpy as np

from pursuit.agents.herding.factored.lexicon import learn, lexicon_of, likeliest_values, reconcile


def support(by_value):
    dense = np.zeros(25)
    dense[list(by_value)] = list(by_value.values())
    return dense


def test_a_symbol_is_read_without_the_value_that_another_has_claimed():
    lexicon = lexicon_of(1, 25)
    learn(lexicon, 0, 3, support({10: 1000, 11: 100}))
    assert likeliest_values(lexicon, np.array([0]))[0][0, 3] == 10

    for _ in range(3):
        learn(lexicon, 0, 4, support({10: 1000}))
    reconcile(lexicon, 0)

    values, chances = likeliest_values(lexicon, np.array([0]))
    assert values[0, [3, 4]].tolist() == [11, 10]
    assert chances[0, 4] > 0.99
    assert chances[0, 5] == 0
