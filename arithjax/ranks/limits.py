"""The methods for the rank, their defaults, and how far the learned model goes. It loads no JAX."""

METHODS = ("auto", "analytic", "descent", "learned")
USUAL_SECONDS = 2.0
ANALYTIC_FIRST = 10**9  # Below this conductor the functional equation is quicker than a descent.
# The search for a conductor from traces is tried on this many in turn. They reach 15,011 and the
# end of Cremona's tables in milliseconds a row, where 1,229 can take seconds.
QUICK_SEARCHES = (100, 450)

USUAL_PRIMES = 1229  # Those below 10⁴.
LEAST_PRIMES, MOST_PRIMES = 25, 9592  # Those below 100, and below 10⁵.
SURE = 0.99
HIGHEST_RANK = 10  # One more class stands for all higher ranks.
MAX_LEARNED_CONDUCTOR = 10**31  # The last band of the training curves may overshoot to this.
