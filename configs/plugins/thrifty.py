# Try it:  chronosim run --plugin thrifty --strategy thrifty:caution=2 --strategy random --players 2
import chronosim


class Thrifty(chronosim.Strategy):
    """Takes whatever adds most to its écus and income, and grudges surcharge cards."""

    name = "thrifty"
    caution: int = 1  # an option: what a surcharge card is worth, in écus

    def choose(self, view):
        ahead = view.look_ahead()  # arrays, with an entry for each legal action
        ecus = ahead.ecus * (ahead.verb != "end")  # ending collects the income, which is counted next
        income = (ahead.income[:, view.seat] * (ahead.pawns > 0)).sum(axis=1)  # from the boards that its pawns are on
        score = ecus + income - self.caution * ahead.surcharge_cards
        best = (score == score.max()).nonzero()[0].tolist()
        return view.legal_actions()[view.rng.choice(best)]  # a random tie-break favours no corner of the map
