import { FileDiff } from 'lucide-react';
import { Link } from 'react-router';

export const ReviewLink = ({
  to,
  children = 'Review the changes',
}: {
  to: string;
  children?: string;
}) => (
  <Link to={to} className="button step-in">
    <FileDiff size={14} /> {children}
  </Link>
);
