def distance(values, target):
    return target - values
