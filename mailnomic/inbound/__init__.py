"""What happens to a mail before its commands run: screening, proof of its sender, confirmation and bounces."""
