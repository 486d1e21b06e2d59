/* Comparing the quantities that quantities.c reads. */
#include "text/quantities.h"

#include <math.h>

/* "$dollar" is any dollar, and so the same as "$dollar of Canada". */
static bool same_measure(const struct unit *a, const struct unit *b)
{
	return a && b &&
	       (str_starts(str_of(a->measure), b->measure) ||
		str_starts(str_of(b->measure), a->measure));
}

/* How far a figure may lie from the one that the claim rounds it to. */
static double slack_of(const struct quantity *claimed)
{
	double value = claimed->written, half_step = claimed->step / 2;
	double slack = MIN(half_step, 0.5);

	/* "300" may be rounded to hundreds, but not from 340. */
	if (claimed->hedge == HEDGE_ABOUT)
		return MAX(MAX(slack, value * 0.04),
			   MIN(half_step, value * 0.09));
	return value < 100 ? slack : MAX(slack, MIN(half_step, value * 0.03));
}

/* Whether `stated`, in the claim's own unit and scale, rounds to the claim. */
static bool rounds_to(const struct quantity *claimed, double stated,
		      enum hedge stated_hedge)
{
	double value = claimed->written, gap = stated - value;

	if ((claimed->hedge == HEDGE_ABOVE && stated_hedge == HEDGE_BELOW) ||
	    (claimed->hedge == HEDGE_BELOW && stated_hedge == HEDGE_ABOVE))
		return false;
	if (fabs(gap) <= slack_of(claimed) + value * 1e-9)
		return true;
	if (claimed->hedge == HEDGE_ABOVE)
		return gap > 0 &&
		       gap < MAX(stated_hedge ? 0 : claimed->step * 0.99,
				 value * 0.08);
	return claimed->hedge == HEDGE_BELOW && gap < 0 && -gap < value * 0.08;
}

static bool amounts_agree(const struct quantity *claimed,
			  const struct quantity *stated)
{
	const struct unit *ours = claimed->unit, *theirs = stated->unit;
	double value = stated->written * stated->scale;

	if (ours && theirs) {
		if (!same_measure(ours, theirs))
			return false;
		value = (value * theirs->factor + theirs->offset -
			 ours->offset) /
			ours->factor;
		/* A conversion of a rounded figure is rounded twice. */
		if (ours != theirs &&
		    fabs(value / claimed->scale - claimed->written) <=
			    claimed->written * 0.02)
			return true;
	}
	if (rounds_to(claimed, value / claimed->scale, stated->hedge))
		return true;
	if (unit_is_percent(ours) && !theirs && value < 1)
		return rounds_to(claimed, value * 100, stated->hedge);
	if (unit_is_percent(theirs) && !ours && claimed->written < 1)
		return rounds_to(claimed, value / 100, stated->hedge) &&
		       fabs(value / 100 - claimed->written) < 0.03;
	/* A table states its scale once, in its header. */
	return claimed->scale > 1 && stated->scale <= 1 && claimed->step < 1 &&
	       fabs(claimed->written - stated->written) < 1e-9;
}

/* "Fell 2%" is "-2%", and "grew 2%" is not. */
static bool signs_agree(const struct quantity *a, const struct quantity *b)
{
	return a->negative == b->negative || (a->negative ? b : a)->falling;
}

/* Read with its other scale, if it has one. */
static struct quantity rescaled(const struct quantity *quantity)
{
	struct quantity other = *quantity;

	if (other.other_scale > 0) {
		other.scale = other.other_scale;
		other.unit = unit_is_money(other.unit) ? other.unit : NULL;
	}
	return other;
}

static bool is_same(double a, double b)
{
	return a > 0 && fabs(a - b) < 1e-9;
}

bool quantity_agrees(const struct quantity *claimed,
		     const struct quantity *stated)
{
	if ((claimed->kind == QUANTITY_DAY) != (stated->kind == QUANTITY_DAY))
		return false;
	if (claimed->is_version && stated->is_version)
		return is_same(claimed->written, stated->written) &&
		       is_same(claimed->step, stated->step);
	if (is_same(claimed->other_reading, stated->written) ||
	    is_same(stated->other_reading, claimed->written))
		return true;
	if (claimed->kind == QUANTITY_AMOUNT &&
	    stated->kind == QUANTITY_AMOUNT) {
		struct quantity ours = rescaled(claimed),
				theirs = rescaled(stated);

		return signs_agree(claimed, stated) &&
		       (amounts_agree(claimed, stated) ||
			amounts_agree(claimed, &theirs) ||
			amounts_agree(&ours, stated));
	}

	double late = stated->written * stated->scale -
		      claimed->written * claimed->scale;

	return late > -1e-9 &&
	       late < (claimed->kind == QUANTITY_YEAR ? claimed->step : 1e-9);
}

bool quantities_bear_out(const struct quantities *stated,
			 const struct quantity *claimed)
{
	for (size_t i = 0; i < stated->len; i++)
		if (quantity_agrees(claimed, &stated->at[i]))
			return true;
	return false;
}

bool quantity_is_like(const struct quantity *a, const struct quantity *b)
{
	return a->kind == b->kind &&
	       (same_measure(a->unit, b->unit) || (!a->unit && !b->unit) ||
		(unit_is_money(a->unit) && unit_is_money(b->unit)));
}

bool quantity_is_small_count(const struct quantity *quantity)
{
	return quantity->kind == QUANTITY_AMOUNT && !quantity->unit &&
	       quantity->scale <= 1 && quantity->written <= 12 &&
	       quantity->step >= 1;
}
