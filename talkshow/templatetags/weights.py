from django import template

from talkshow.rules import weights

register = template.Library()
register.filter("weight", weights.display)
register.filter("number_in", weights.approximate)
