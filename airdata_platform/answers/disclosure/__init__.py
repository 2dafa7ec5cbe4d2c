"""Which sums may be shared, so that neither they nor their differences describe only a few listings.

The words:

- A *kind* is the finest sort of listing, such as a private room for long stays.
- A *segment* is a set of kinds, such as all private rooms. A figure is a sum over one segment in one place.
- A *layer* cuts a city into *places*, such as neighbourhoods or census tracts. The first is the city itself.

The rule has four steps, each in a file, and `layers.showable` takes them layer by layer from the coarsest.

1. `groups.py`: subtracting one place's segments from each other must leave no few listings.
2. `remainders.py`: nor must subtracting the second layer's places from their city.
3. `ties.py`: nor must any combination of a further layer's sums with the earlier layers'.
4. `deductions.py`: a sum that follows from those shown is shown too, since hiding it would protect nobody.
"""

FEWEST_LISTINGS = 5
"""A report or a plot that is made to share shows no figure about fewer."""
